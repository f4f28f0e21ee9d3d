#include "Optimize/Target.h"

#include "Memory/Access.h"

#include "llvm/Analysis/TargetTransformInfoImpl.h"

namespace vkcc {
namespace {

constexpr unsigned UnrollLimit = 400;
/// A local array that is indexed only by constants lives in registers, which is worth much code.
constexpr unsigned UnrollLimitForLocals = 4000;
/// No device has the registers for more, and lavapipe 22 takes minutes over the unrolled code.
constexpr uint64_t MaxRegisterBytes = 1024;

bool indexesLocalArray(const Loop &L) {
  return any_of(L.blocks(), [&](const BasicBlock *Block) {
    return any_of(*Block, [&](const Instruction &I) {
      if (!isa<GetElementPtrInst>(I) || L.hasLoopInvariantOperands(&I))
        return false;
      const auto *Local = dyn_cast<AllocaInst>(getUnderlyingObject(&I));
      return Local &&
             I.getDataLayout().getTypeAllocSize(Local->getAllocatedType()) <= MaxRegisterBytes;
    });
  });
}

bool differsBetweenInvocations(const Value *V) {
  const Builtin Which = builtinOf(V);
  if (Which == Builtin::Load) {
    const Access Where = Access::of(*cast<CallInst>(V));
    return Where.Coherent || Where.isIn(Space::Private);
  }
  return Which != Builtin::None && effectsOf(Which) != Effects::Pure &&
         effectsOf(Which) != Effects::Opaque;
}

class Device final : public TargetTransformInfoImplCRTPBase<Device> {
public:
  explicit Device(const DataLayout &Layout) : TargetTransformInfoImplCRTPBase(Layout) {}

  bool hasBranchDivergence(const Function *) const override { return true; }

  InstructionUniformity getInstructionUniformity(const Value *V) const override {
    return differsBetweenInvocations(V) ? InstructionUniformity::NeverUniform
                                        : InstructionUniformity::Default;
  }

  bool isLoweredToCall(const Function *) const override { return false; }

  void getUnrollingPreferences(Loop *L, ScalarEvolution &, TTI::UnrollingPreferences &Wanted,
                               OptimizationRemarkEmitter *) const override {
    Wanted.Threshold = indexesLocalArray(*L) ? UnrollLimitForLocals : UnrollLimit;
    Wanted.AllowRemainder = false;
  }
};

} // namespace

TargetTransformInfo deviceTarget(const Function &F) {
  return TargetTransformInfo(std::make_unique<Device>(F.getDataLayout()));
}

} // namespace vkcc
