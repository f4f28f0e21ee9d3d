#include "Memory/CheckBounds.h"

#include "Analysis/Origins.h"
#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

struct Verdict {
  Value *Outside;
  /// The slot's offset in the argument block, and the access's offset from its pointer.
  Value *Argument;
  Value *Distance;
};

Verdict judge(Program &P, Instruction &Access, const Origin &Against) {
  IRBuilder<> B(&Access);
  Type *Long = B.getInt64Ty();
  Value *Start = Against.Variable;
  Value *Argument = B.getInt32(-1);
  Value *Before = B.getInt32(0);
  Value *After = nullptr;
  if (Against.Slot) {
    const abi::PointerSlot &Slot = P.info(*Access.getFunction()).pointers[*Against.Slot];
    Start = callBuiltin(B, Builtin::ArgumentPointer, B.getPtrTy(), {B.getInt32(*Against.Slot)});
    Argument = B.getInt32(Slot.offset);
    Before = argumentWord(P, B, Slot.bounds);
    After = argumentWord(P, B, Slot.bounds + 4);
  } else if (Against.space() == Space::DynamicShared) {
    After = specConstant(B, VKCC_SPEC_DYNAMIC_SHARED, 0);
  } else {
    After = B.getInt32(Lo_32(Against.size(P.M)));
  }
  Value *Here = B.Insert(new PtrToIntInst(accessedPointer(Access), Long));
  Value *Distance = B.CreateSub(Here, B.Insert(new PtrToIntInst(Start, Long)));
  Value *End =
      B.CreateAdd(Distance, B.getInt64(P.M.getDataLayout().getTypeStoreSize(accessedType(Access))));
  Value *Early = B.CreateICmpSLT(Distance, B.CreateNeg(B.CreateZExt(Before, Long)));
  return {B.CreateOr(Early, B.CreateICmpSGT(End, B.CreateZExt(After, Long))), Argument, Distance};
}

void check(Program &P, Instruction &Access, ArrayRef<Origin> Candidates) {
  // Of several origins, the nearest is the one to blame.
  Verdict Nearest = judge(P, Access, Candidates.front());
  IRBuilder<> B(&Access);
  const auto Magnitude = [&](Value *V) { return B.CreateXor(V, B.CreateAShr(V, 63)); };
  for (const Origin &Other : Candidates.drop_front()) {
    const Verdict Next = judge(P, Access, Other);
    Value *Own = Magnitude(Next.Distance);
    Value *Nearer = B.CreateICmpULT(Own, Magnitude(Nearest.Distance));
    Nearest = {B.CreateAnd(Nearest.Outside, Next.Outside),
               B.CreateSelect(Nearer, Next.Argument, Nearest.Argument),
               B.CreateSelect(Nearer, Next.Distance, Nearest.Distance)};
  }
  const Origin &First = Candidates.front();
  const StringRef Object = Candidates.size() > 1 || First.Slot ? ""
                           : First.space() == Space::Private   ? " of a local array"
                           : First.space() == Space::Constant  ? " of a constant array"
                                                               : " of a shared array";
  failIf(P, Access, Nearest.Outside, abi::SiteKind::bounds,
         (isa<LoadInst>(Access) ? "read out of bounds" : "write out of bounds") + Object,
         {Nearest.Argument, B.CreateTrunc(Nearest.Distance, B.getInt32Ty()),
          B.CreateTrunc(B.CreateLShr(Nearest.Distance, 32), B.getInt32Ty())});
}

} // namespace

void checkBounds(Program &P) {
  if (!P.Opts.CheckBounds)
    return;
  for (Function *Kernel : P.kernels()) {
    removeUnreachableBlocks(*Kernel);
    expandConstantExpressions(*Kernel);
    const Origins From(*Kernel);
    for (Instruction *I : collectBackwards(*Kernel)) {
      if (!accessedPointer(*I))
        continue;
      const SmallBitVector Set = From.of(accessedPointer(*I));
      SmallVector<Origin> Candidates;
      for (const unsigned Index : Set.set_bits())
        Candidates.push_back(From.all()[Index]);
      if (Set.any() && !Set[Origins::Anywhere] &&
          none_of(Candidates, [](const Origin &Each) { return Each.Slot == SpillSlot; }))
        check(P, *I, Candidates);
    }
  }
}

} // namespace vkcc
