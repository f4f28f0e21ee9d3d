#include "Legalize/Caution.h"

#include "Support/Builtins.h"
#include "Support/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {

Value *cautiousFalse(IRBuilderBase &B, unsigned Number) {
  Value *Groups = callBuiltin(B, Builtin::DispatchSize, B.getInt32Ty(), {B.getInt32(0)});
  Value *Impossible = B.CreateICmpEQ(Groups, B.getInt32(UINT32_MAX - Number));
  return B.CreateAnd(B.CreateIsNotNull(specConstant(B, VKCC_SPEC_CAUTIOUS, 1)), Impossible);
}

void hideZeros(Program &P) {
  for (Function *F : P.definitions())
    for (Instruction *I : collect(*F)) {
      if (!I->getType()->isFloatingPointTy() || !isa<FPMathOperator>(I) || I->hasNoSignedZeros() ||
          !(I->isBinaryOp() || builtinOf(I) == Builtin::NativeFma ||
            builtinOf(I) == Builtin::NativeDivide))
        continue;
      for (Use &Operand : I->operands())
        if (const auto *Number = dyn_cast<ConstantFP>(Operand); Number && Number->isZero()) {
          IRBuilder<> B(I);
          Operand = B.CreateSelect(cautiousFalse(B, 0), ConstantFP::get(I->getType(), 1), Operand);
        }
    }
}

} // namespace vkcc
