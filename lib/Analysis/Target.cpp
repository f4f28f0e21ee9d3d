#include "Analysis/Target.h"

#include "IR/Access.h"
#include "IR/Program.h"

#include "llvm/Analysis/TargetTransformInfoImpl.h"

namespace vkcc {
namespace {

constexpr unsigned UnrollLimit = 400;
/// A local array that is indexed only by constants lives in registers, which is worth much code.
constexpr unsigned UnrollLimitForLocals = 4000;
/// No device has the registers for more, and lavapipe 22 takes minutes over the unrolled code.
constexpr uint64_t MaxRegisterBytes = 1024;

/// A variable stays in memory if its address is stored, or chosen among others.
bool isOnlyAccessed(const Value *Pointer) {
  return all_of(Pointer->users(), [&](const User *U) {
    if (const auto *Store = dyn_cast<StoreInst>(U))
      return Store->getValueOperand() != Pointer;
    return isa<GetElementPtrInst>(U) ? isOnlyAccessed(U) : !isa<SelectInst, PtrToIntInst>(U);
  });
}

/// The bytes of the local arrays that the loop indexes, and that could be in registers.
uint64_t indexedBytes(const Loop &L) {
  SmallSetVector<const AllocaInst *, 4> Indexed;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (isa<GetElementPtrInst>(I) && !L.hasLoopInvariantOperands(&I))
        if (const auto *Local = dyn_cast<AllocaInst>(getUnderlyingObject(&I)))
          Indexed.insert(Local);
  uint64_t Sum = 0;
  for (const AllocaInst *Local : Indexed)
    if (const uint64_t Size = Local->getDataLayout().getTypeAllocSize(Local->getAllocatedType());
        Size <= MaxRegisterBytes && !Local->hasMetadata(StackMetadata) && isOnlyAccessed(Local))
      Sum += Size;
  return Sum;
}

bool differsBetweenInvocations(const Value *V) {
  const Builtin Which = builtinOf(V);
  if (Which == Builtin::Load) {
    const Access Where = Access::of(*cast<CallInst>(V));
    return Where.isVolatile() || Where.isIn(Space::Private);
  }
  if (belongsTo(Which, Family::Matrix))
    return Which != Builtin::MatrixLength;
  return Which != Builtin::None && effectsOf(Which) != Effects::Pure &&
         effectsOf(Which) != Effects::Partial && effectsOf(Which) != Effects::Opaque;
}

class Device final : public TargetTransformInfoImplCRTPBase<Device> {
public:
  Device(const DataLayout &Layout, const ValueSet *Same)
      : TargetTransformInfoImplCRTPBase(Layout), Same(Same) {}

  bool hasBranchDivergence(const Function *) const override { return true; }

  InstructionUniformity getInstructionUniformity(const Value *V) const override {
    // Only Control/Yields.h sees this builtin, and it asks about the lanes of one warp.
    if (builtinOf(V) == Builtin::Yield || (Same && Same->contains(V)))
      return InstructionUniformity::AlwaysUniform;
    return differsBetweenInvocations(V) ? InstructionUniformity::NeverUniform
                                        : InstructionUniformity::Default;
  }

  bool isLoweredToCall(const Function *) const override { return false; }

  void getUnrollingPreferences(Loop *L, ScalarEvolution &, TTI::UnrollingPreferences &Wanted,
                               OptimizationRemarkEmitter *) const override {
    const bool Fit =
        indexedBytes(*L) != 0 && indexedBytes(*L->getOutermostLoop()) <= MaxRegisterBytes;
    Wanted.Threshold = Fit ? UnrollLimitForLocals : UnrollLimit;
    // Also a loop whose count is only known to be small.
    Wanted.UpperBound = Fit;
    Wanted.AllowRemainder = false;
  }

private:
  const ValueSet *Same;
};

} // namespace

TargetTransformInfo deviceTarget(const Function &F) { return deviceTargetWith(F, nullptr); }

TargetTransformInfo deviceTargetWith(const Function &F, const ValueSet *Same) {
  return TargetTransformInfo(std::make_unique<Device>(F.getDataLayout(), Same));
}

} // namespace vkcc
