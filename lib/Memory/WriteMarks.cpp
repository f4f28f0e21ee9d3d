#include "Memory/WriteMarks.h"

#include "Analysis/Origins.h"
#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

/// Distances are multiples of this, so that a mark is as aligned as its store.
constexpr unsigned DistanceUnit = 16;

/// The distance from the memory of `Write` to its marks if that lies in the buffer of `Slot`, or 0.
Value *distanceIn(Program &P, IRBuilderBase &B, Instruction &Write, int Slot, bool IsCertain) {
  const int32_t Marks = P.info(*Write.getFunction()).pointers[Slot].marks;
  Value *Distance = argumentWord(P, B, Marks + 4);
  if (IsCertain)
    return Distance;
  Type *Long = B.getInt64Ty();
  Value *Here = B.Insert(new PtrToIntInst(accessedPointer(Write), Long));
  Value *Argument = callBuiltin(B, Builtin::ArgumentPointer, B.getPtrTy(), {B.getInt32(Slot)});
  Value *FromArgument = B.CreateSub(Here, B.Insert(new PtrToIntInst(Argument, Long)));
  Value *FromStart = B.CreateAdd(FromArgument, B.CreateZExt(argumentWord(P, B, Marks), Long));
  Value *Inside = B.CreateICmpULT(FromStart, B.CreateZExt(Distance, Long));
  return B.CreateSelect(Inside, Distance, B.getInt32(0));
}

void mark(Program &P, Instruction &Write, const Origins &From) {
  const std::vector<abi::PointerSlot> &Slots = P.info(*Write.getFunction()).pointers;
  const SmallBitVector Set = From.of(accessedPointer(Write));
  Builder B(&Write);
  Value *Distance = nullptr;
  for (const unsigned Index : Set.set_bits())
    if (const int Slot = From.all()[Index].Slot.value_or(-1); Slot >= 0 && Slots[Slot].marks >= 0) {
      Value *Own = distanceIn(P, B, Write, Slot, /*IsCertain=*/Set.count() == 1);
      Distance = Distance ? B.CreateOr(Distance, Own) : Own;
    }
  if (!Distance)
    return;
  buildIf(B, B.CreateIsNotNull(Distance), [&] {
    Type *Ty = accessedType(Write);
    Value *Twin = B.CreateGEP(ArrayType::get(B.getInt8Ty(), DistanceUnit), accessedPointer(Write),
                              B.CreateLShr(Distance, Log2_32(DistanceUnit)));
    B.CreateAlignedStore(Constant::getAllOnesValue(Ty), Twin,
                         isa<StoreInst>(Write) ? getLoadStoreAlignment(&Write)
                                               : Align(sizeOf(P.M, Ty)));
  });
}

} // namespace

void markWrites(Program &P) {
  if (!P.Opts.narrows())
    return;
  for (Function *Kernel : P.kernels()) {
    for (CallInst *Rounded : callsOf(*Kernel, Builtin::Rounded))
      replaceAndErase(*Rounded, Rounded->getArgOperand(0));
    removeUnreachableBlocks(*Kernel);
    expandConstantExpressions(*Kernel);
    const Origins From(*Kernel);
    for (Instruction *I : collectBackwards(*Kernel))
      if (accessedPointer(*I) && !isa<LoadInst>(I) && !accessedType(*I)->isPointerTy())
        mark(P, *I, From);
  }
}

} // namespace vkcc
