#include "IR/Guards.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {

Value *isGuarding(IRBuilderBase &B, unsigned Guard) {
  return B.CreateIsNotNull(
      B.CreateAnd(specConstant(B, VKCC_SPEC_CAUTIOUS, VKCC_GUARD_ALL), VKCC_GUARD_ALL | Guard));
}

Value *hiddenFalse(IRBuilderBase &B, unsigned Number) {
  Value *Groups = callBuiltin(B, Builtin::DispatchSize, B.getInt32Ty(), {B.getInt32(0)});
  return B.CreateICmpEQ(Groups, B.getInt32(UINT32_MAX - Number));
}

Value *guardedFalse(IRBuilderBase &B, unsigned Guard, unsigned Number) {
  Value *Impossible = hiddenFalse(B, Number);
  return B.CreateAnd(isGuarding(B, Guard), Impossible);
}

} // namespace vkcc
