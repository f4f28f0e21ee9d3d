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

bool isFixedLater(const Value *V) {
  constexpr size_t MaxParts = 64;
  SmallSetVector<const Value *, 16> Parts;
  Parts.insert(V);
  for (size_t Next = 0; Next != Parts.size(); ++Next) {
    const auto *I = dyn_cast<Instruction>(Parts[Next]);
    if (!I || builtinOf(I) == Builtin::SpecConstant)
      continue;
    // An argument that may be fixed; see ArgumentWords.h.
    if (isa<SelectInst>(I) && builtinOf(I->getOperand(1)) == Builtin::SpecConstant)
      Parts.insert(I->getOperand(0));
    else if (Parts.size() < MaxParts && isa<BinaryOperator, CastInst, ICmpInst, SelectInst,
                                            InsertElementInst, ExtractElementInst>(I))
      Parts.insert_range(I->operand_values());
    else
      return false;
  }
  return true;
}

} // namespace vkcc
