#include "Legalize/Grid.h"

#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

/// Far above any device's limit.
constexpr unsigned MaxInvocations = 1 << 16;

class Grid {
public:
  Grid(Program &P, IRBuilderBase &B)
      : B(B), Fixed(P.info(*B.GetInsertBlock()->getParent()).workgroup) {}

  Value *along(Builtin Which, unsigned Axis) {
    if (Which == Builtin::LocalId)
      return localId(Axis);
    if (Which == Builtin::LocalSize)
      return localSize(Axis);
    const bool IsId = Which == Builtin::GroupId;
    Value *InDispatch = callBuiltin(B, IsId ? Builtin::DispatchGroup : Builtin::DispatchSize,
                                    B.getInt32Ty(), {B.getInt32(Axis)});
    return B.CreateAdd(
        InDispatch,
        pushWord(B, (IsId ? VKCC_PUSH_GROUP_OFFSET : VKCC_PUSH_EXTRA_GROUPS) + 4 * Axis));
  }

private:
  static Value *within(Value *Call, unsigned First, unsigned End) {
    cast<CallInst>(Call)->addRangeRetAttr({APInt(32, First), APInt(32, End)});
    return Call;
  }

  Value *localSize(unsigned Axis) {
    if (Fixed[0] != 0)
      return B.getInt32(Fixed[Axis]);
    return within(specConstant(B, VKCC_SPEC_WORKGROUP_X + Axis, 1), 1, MaxInvocations);
  }

  Value *localId(unsigned Axis) {
    Value *Id = within(callBuiltin(B, Builtin::LocalIndex, B.getInt32Ty()), 0,
                       Fixed[0] != 0 ? Fixed[0] * Fixed[1] * Fixed[2] : MaxInvocations);
    for (unsigned Lower = 0; Lower != Axis; ++Lower)
      Id = B.CreateUDiv(Id, localSize(Lower));
    // The driver cannot tell that the remainder changes nothing along the last axis in use.
    Value *Above = B.getInt32(1);
    for (unsigned Higher = Axis + 1; Higher != 3; ++Higher)
      Above = B.CreateMul(Above, localSize(Higher));
    Value *Wrapped = B.CreateURem(Id, localSize(Axis));
    return B.CreateSelect(B.CreateICmpEQ(Above, B.getInt32(1)), Id, Wrapped);
  }

  IRBuilderBase &B;
  std::array<uint32_t, 3> Fixed;
};

void lowerPosition(Program &P, CallInst &Call) {
  Builder B(&Call);
  Grid Positions(P, B);
  const Builtin Which = builtinOf(&Call);
  Value *Axis = Call.getArgOperand(0);
  if (const auto *Known = dyn_cast<ConstantInt>(Axis)) {
    if (Known->getZExtValue() > 2)
      return P.Diags.error(Call, "the grid has no axis " + Twine(Known->getSExtValue()) +
                                     "; use 0, 1 or 2");
    return replaceAndErase(Call, Positions.along(Which, Known->getZExtValue()));
  }
  Value *Result = B.getInt32(Which == Builtin::LocalSize || Which == Builtin::NumGroups);
  for (const unsigned Each : {2, 1, 0}) {
    Value *Along = Positions.along(Which, Each);
    Result = B.CreateSelect(B.CreateICmpEQ(Axis, B.getInt32(Each)), Along, Result);
  }
  replaceAndErase(Call, Result);
}

} // namespace

void lowerGrid(Program &P) {
  for (Function *Kernel : P.kernels())
    for (CallInst *Call : collect<CallInst>(*Kernel))
      if (belongsTo(builtinOf(Call), Family::GridPosition))
        lowerPosition(P, *Call);
}

Value *globalId(Program &P, IRBuilderBase &B, unsigned Axis) {
  Grid Positions(P, B);
  Value *Group = Positions.along(Builtin::GroupId, Axis);
  Value *First = B.CreateMul(Group, Positions.along(Builtin::LocalSize, Axis));
  return B.CreateAdd(First, Positions.along(Builtin::LocalId, Axis));
}

} // namespace vkcc
