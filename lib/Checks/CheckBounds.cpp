#include "Checks/CheckBounds.h"

#include "Analysis/Origins.h"
#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

#include "llvm/Analysis/ValueTracking.h"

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
    Argument = B.CreateSelect(B.CreateIsNull(B.CreateOr(Before, After)),
                              B.getInt32(Slot.offset | VKCC_NO_BUFFER), Argument);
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

StringRef verbOf(const Instruction &Access) { return writesNothing(Access) ? "read" : "write"; }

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
         verbOf(Access) + " out of bounds" + Object,
         {Nearest.Argument, B.CreateTrunc(Nearest.Distance, B.getInt32Ty()),
          B.CreateTrunc(B.CreateLShr(Nearest.Distance, 32), B.getInt32Ty())});
}

/// Whether the access misses all live buffers, or leaves the one that its base points into.
Value *missesBuffers(Program &P, Instruction &Access, int Slot) {
  IRBuilder<> B(&Access);
  Type *Long = B.getInt64Ty();
  Value *List = callBuiltin(B, Builtin::ArgumentPointer, B.getPtrTy(), {B.getInt32(Slot)});
  const auto Read = [&](Value *Pair, unsigned Member) {
    return B.CreateLoad(Long,
                        B.CreateGEP(ArrayType::get(Long, 2), List, {Pair, B.getInt32(Member)}));
  };
  // The list has a power of two of pairs, so a search takes one step for each bit.
  Value *Count = B.CreateTrunc(Read(B.getInt32(0), 1), B.getInt32Ty());
  const auto Find = [&](Value *Address) {
    AllocaInst *Found = createLocal(*Access.getFunction(), B.getInt32Ty());
    B.CreateStore(B.getInt32(0), Found);
    buildDoWhile(B, B.CreateLShr(Count, 1), [&](Value *Step) {
      Value *Before = B.CreateLoad(B.getInt32Ty(), Found);
      Value *Next = B.CreateOr(Before, Step);
      B.CreateStore(B.CreateSelect(B.CreateICmpULE(Read(Next, 0), Address), Next, Before), Found);
      return std::pair(B.CreateLShr(Step, 1), B.CreateICmpUGT(Step, B.getInt32(1)));
    });
    return B.CreateLoad(B.getInt32Ty(), Found);
  };
  Value *Pointer = accessedPointer(Access);
  Value *Here = B.Insert(new PtrToIntInst(Pointer, Long));
  Value *Base = B.Insert(new PtrToIntInst(getUnderlyingObject(Pointer), Long));
  Value *OfBase = Find(Base);
  Value *Own = Find(Here);
  Value *End = B.CreateAdd(Here, B.getInt64(sizeOf(P.M, accessedType(Access))));
  Value *Strays = B.CreateAnd(B.CreateICmpULT(Base, Read(OfBase, 1)),
                              B.CreateAnd(B.CreateIsNotNull(OfBase), B.CreateICmpNE(OfBase, Own)));
  Value *Outside = B.CreateOr(B.CreateIsNull(Own), B.CreateICmpUGT(End, Read(Own, 1)));
  return B.CreateAnd(B.CreateIsNotNull(Count), B.CreateOr(Outside, Strays));
}

/// Such a pointer may also lead to one of `Variables`.
void checkLoaded(Program &P, Instruction &Access, ArrayRef<Origin> Variables, int Slot) {
  Value *Outside = missesBuffers(P, Access, Slot);
  for (const Origin &Each : Variables)
    Outside = IRBuilder<>(&Access).CreateAnd(Outside, judge(P, Access, Each).Outside);
  failIf(P, Access, Outside, abi::SiteKind::bounds,
         verbOf(Access) + " out of bounds, or of freed memory, through a loaded pointer",
         {ConstantInt::getAllOnesValue(Type::getInt32Ty(P.M.getContext()))});
}

std::optional<int> slotOfBuffers(const abi::Kernel &Info) {
  const auto List =
      std::ranges::find(Info.parameters, abi::Supply::buffers, &abi::Parameter::supply);
  if (List == Info.parameters.end())
    return std::nullopt;
  return std::ranges::find(Info.pointers, List->offset, &abi::PointerSlot::offset) -
         Info.pointers.begin();
}

} // namespace

void askForBuffers(Program &P) {
  if (!P.Opts.CheckBounds || P.Opts.Mode.pointers != abi::Pointers::address)
    return;
  for (Function *Kernel : P.kernels()) {
    removeUnreachableBlocks(*Kernel);
    expandConstantExpressions(*Kernel);
    const Origins From(*Kernel);
    if (IRBuilder<> B(&*Kernel->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        any_of(instructions(*Kernel), [&](Instruction &I) {
          return accessedPointer(I) && From.of(accessedPointer(I))[Origins::Anywhere] &&
                 builtinOf(getUnderlyingObject(accessedPointer(I))) != Builtin::Supplied;
        }))
      suppliedPointer(B, abi::Supply::buffers);
  }
}

void checkBounds(Program &P) {
  if (!P.Opts.CheckBounds)
    return;
  for (Function *Kernel : P.kernels()) {
    removeUnreachableBlocks(*Kernel);
    expandConstantExpressions(*Kernel);
    const Origins From(*Kernel);
    const std::optional<int> Buffers = slotOfBuffers(P.info(*Kernel));
    for (Instruction *I : collectBackwards(*Kernel)) {
      if (!accessedPointer(*I))
        continue;
      const SmallBitVector Set = From.of(accessedPointer(*I));
      const bool Loaded = Set[Origins::Anywhere];
      SmallVector<Origin> Candidates;
      for (const unsigned Index : Set.set_bits())
        if (!Loaded || From.all()[Index].Variable)
          Candidates.push_back(From.all()[Index]);
      if (Loaded && Buffers)
        checkLoaded(P, *I, Candidates, *Buffers);
      else if (Set.any() && !Loaded &&
               none_of(Candidates, [](const Origin &Each) { return Each.Slot == SpillSlot; }))
        check(P, *I, Candidates);
    }
    promoteLocals(*Kernel);
  }
}

} // namespace vkcc
