#include "Legalize/LocalIndex.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

Value *localIndex(IRBuilderBase &B, bool HasSubgroups) {
  Type *Word = B.getInt32Ty();
  const auto Id = [&](unsigned Axis) {
    return callBuiltin(B, Builtin::DispatchInvocation, Word, {B.getInt32(Axis)});
  };
  Value *Way = specConstant(B, VKCC_SPEC_LOCAL_INDEX, VKCC_INDEX_FROM_IDS);
  Value *Row = B.CreateMul(Id(2), specConstant(B, VKCC_SPEC_WORKGROUP_Y, 1));
  Row = B.CreateAdd(Row, Id(1));
  Value *Before = B.CreateMul(Row, specConstant(B, VKCC_SPEC_WORKGROUP_X, 1));
  Before =
      B.CreateSelect(B.CreateICmpEQ(Way, B.getInt32(VKCC_INDEX_FROM_IDS)), Before, B.getInt32(0));
  Value *Index = B.CreateAdd(Before, Id(0));
  if (!HasSubgroups)
    return Index;
  Value *ByLanes = callBuiltin(B, Builtin::SubgroupId, Word);
  ByLanes = B.CreateMul(ByLanes, callBuiltin(B, Builtin::SubgroupSize, Word));
  ByLanes = B.CreateAdd(ByLanes, callBuiltin(B, Builtin::SubgroupLane, Word));
  return B.CreateSelect(B.CreateICmpEQ(Way, B.getInt32(VKCC_INDEX_FROM_LANES)), ByLanes, Index);
}

} // namespace

void lowerLocalIndex(Program &P) {
  for (Function *Kernel : P.kernels()) {
    const bool HasSubgroups = any_of(instructions(*Kernel), involvesSubgroup);
    for (CallInst *Call : callsOf(*Kernel, Builtin::LocalIndex)) {
      IRBuilder<> B(Call);
      replaceAndErase(*Call, localIndex(B, HasSubgroups));
    }
  }
}

} // namespace vkcc
