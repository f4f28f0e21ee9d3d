#include "Calls/LongDouble.h"

#include "IR/Rewrite.h"

#include "llvm/Analysis/InstructionSimplify.h"

#include <cmath>

namespace vkcc {
namespace {

using namespace PatternMatch;

/// As the host's library computes it, since the quotient of two is then truncated.
Value *foldLogarithm(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const APFloat *Given = nullptr;
  if (!Call ||
      (Call->getIntrinsicID() != Intrinsic::log && Call->getCalledOperand()->getName() != "logl") ||
      !match(Call->getArgOperand(0), m_APFloat(Given)))
    return nullptr;
  SmallString<64> Text;
  Given->toString(Text, /*FormatPrecision=*/40);
  std::array<char, 64> Result{};
  std::ignore = std::snprintf(Result.data(), Result.size(), "%La",
                              std::log(std::strtold(Text.c_str(), nullptr)));
  return ConstantFP::get(I.getType(), Result.data());
}

/// The product is that of powers of the range, which `double` holds as well as the wider type.
Value *foldProduct(Instruction &I) {
  Value *Factor = nullptr;
  const APFloat *Given = nullptr;
  if (!match(&I, m_FPTrunc(m_c_FMul(m_FPExt(m_Value(Factor)), m_APFloat(Given)))))
    return nullptr;
  APFloat Range = *Given;
  bool Inexact = false;
  Range.convert(APFloat::IEEEdouble(), RoundingMode::NearestTiesToEven, &Inexact);
  if (Inexact)
    return nullptr;
  IRBuilder<> B(&I);
  // A power of two needs no more digits than the factor has.
  Type *Ty = Range.getExactLog2() >= 0 ? Factor->getType() : B.getDoubleTy();
  return B.CreateFPCast(
      B.CreateFMul(B.CreateFPExt(Factor, Ty), ConstantFP::get(Ty, Range.convertToDouble())),
      I.getType());
}

bool isWide(const Value *V) {
  return V->getType()->isFloatingPointTy() && V->getType()->getScalarSizeInBits() > 64;
}

} // namespace

void foldLongDouble(Program &P) {
  for (Function *Kernel : P.kernels()) {
    if (none_of(instructions(*Kernel), [](const Instruction &I) { return isWide(&I); }))
      continue;
    for (BasicBlock *Block : ReversePostOrderTraversal(Kernel))
      for (Instruction &I : make_early_inc_range(*Block)) {
        if (!isInSystemHeader(I) || none_of(I.operands(), isWide))
          continue;
        Value *Folded = simplifyInstruction(&I, P.M.getDataLayout());
        Folded = Folded ? Folded : isa<CallInst>(I) ? foldLogarithm(I) : foldProduct(I);
        if (Folded)
          replaceAndErase(I, Folded);
      }
    removeDeadCode(*Kernel);
  }
}

} // namespace vkcc
