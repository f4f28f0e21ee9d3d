#include "Narrowing/IntegerRules.h"

#include "Narrowing/IntegerChecks.h"
#include "Narrowing/IntegerMemory.h"
#include "Narrowing/Limits.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

enum class Row : uint8_t { Fit, FitUnsigned, FitDifferently, StayWide, ConstantMisfit, Unproven };

/// What the table asks of an observer.
struct Facts {
  /// How it sees its operands.
  bool Unsigned = false;
  Fit First = {};
  Fit All = {};
  bool EachFits = false;
  bool NeedsWidth = false;
};

bool isByteOffset(const Instruction &I) {
  const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
  return GEP && GEP->getNumIndices() == 1 && isLong(GEP->getOperand(1)) &&
         sizeOf(*I.getModule(), GEP->getSourceElementType()) == 1;
}

std::optional<Facts> factsOf(Instruction &I, Ranges &Known) {
  if (isa<FPToSIInst, FPToUIInst>(I) && isLong(&I))
    return Facts{.Unsigned = isa<FPToUIInst>(I)};
  if (isByteOffset(I))
    return Facts{.All = Known.fit(I.getOperand(1), I), .NeedsWidth = true};
  const auto *Compare = dyn_cast<ICmpInst>(&I);
  const std::optional<bool> Unsigned = Compare && isLong(I.getOperand(0))
                                           ? std::optional(!Compare->isSigned())
                                           : observesUnsigned(I);
  if (!Unsigned)
    return std::nullopt;
  const auto Fits =
      map_to_vector(observed(I), [&](Value *Operand) { return Known.fit(Operand, I); });
  Facts Found{*Unsigned, Fits.front(), Fits.front() & Fits.back(),
              all_of(Fits, [](Fit Each) { return Each.Signed || Each.Unsigned; })};
  if (const auto *Switch = dyn_cast<SwitchInst>(&I))
    for (const auto &Case : Switch->cases()) {
      if (!Case.getCaseValue()->getValue().isSignedIntN(32))
        return Facts{.NeedsWidth = true};
      Found.All.Unsigned &= !Case.getCaseValue()->isNegative();
    }
  return Found;
}

SmallVector<const ConstantInt *, 2> misfitsOf(Instruction &I, bool Unsigned) {
  SmallVector<const ConstantInt *, 2> Misfits;
  if (isa<ICmpInst>(I) && cast<ICmpInst>(I).isEquality())
    return Misfits;
  for (Value *Operand : observed(I))
    if (const auto *Constant = dyn_cast<ConstantInt>(Operand))
      if (const APInt &Number = Constant->getValue();
          !(Unsigned ? Number.isIntN(32) : Number.isSignedIntN(32)) &&
          !isLimit(Number.getSExtValue(), Unsigned))
        Misfits.push_back(Constant);
  return Misfits;
}

Row rowOf(Instruction &I, const Facts &Has, bool NearLimit) {
  // Extending the signs of both sides keeps their order as unsigned numbers too.
  const bool Compares = isa<ICmpInst>(I);
  if (Has.Unsigned && !Compares ? Has.All.Unsigned : Has.All.Signed)
    return Row::Fit;
  if (Has.All.Unsigned && !isFit(&I))
    return Row::FitUnsigned;
  if (Compares && Has.EachFits)
    return Row::FitDifferently;
  if (Has.NeedsWidth || (NearLimit && !isFit(&I)))
    return Row::StayWide;
  return misfitsOf(I, Has.Unsigned).empty() ? Row::Unproven : Row::ConstantMisfit;
}

} // namespace

std::optional<Plan> planObserver(Narrowing &N, Instruction &I, Ranges &Known, bool NearLimit) {
  const std::optional<Facts> Has = factsOf(I, Known);
  if (!Has)
    return std::nullopt;
  switch (rowOf(I, *Has, NearLimit)) {
  case Row::Fit:
    // Two cases fit and still need the check: INT32_MIN / -1, and a number that is a limit's code.
    return Plan{.Unsigned = Has->Unsigned,
                .Checked = I.getOpcode() == Instruction::SDiv || storesLimits(N, I, Has->Unsigned)};
  case Row::FitUnsigned:
    return Plan{.Unsigned = true};
  case Row::FitDifferently:
    return Plan{.Unsigned = !Has->First.Signed, .Mixed = true};
  case Row::StayWide:
    return std::nullopt;
  case Row::ConstantMisfit:
    for (const ConstantInt *Constant : misfitsOf(I, Has->Unsigned))
      refuseConstant(N, I, Constant->getValue(), Has->Unsigned);
    break;
  case Row::Unproven:
    break;
  }
  warnOfWrap(N, I);
  return Plan{.Unsigned = Has->Unsigned, .Checked = true};
}

std::optional<bool> observesUnsigned(const Instruction &I) {
  if (I.getNumOperands() == 0 || !isLong(I.getOperand(0)))
    return std::nullopt;
  if (isFit(&I))
    return constantOperand<bool>(cast<CallInst>(I), 1);
  if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I))
    return !Extreme->isSigned();
  if (isSignTest(I) || match(&I, m_Intrinsic<Intrinsic::abs>()))
    return false;
  switch (I.getOpcode()) {
  case Instruction::UDiv:
  case Instruction::URem:
  case Instruction::LShr:
  case Instruction::UIToFP:
    return true;
  case Instruction::SDiv:
  case Instruction::SRem:
  case Instruction::AShr:
  case Instruction::SIToFP:
  case Instruction::Switch:
    return false;
  default:
    return std::nullopt;
  }
}

SmallVector<Value *> observed(Instruction &I) {
  if (isa<MinMaxIntrinsic, ICmpInst>(I) || I.isIntDivRem())
    return {I.getOperand(0), I.getOperand(1)};
  return {I.getOperand(0)};
}

bool storesLimits(const Narrowing &N, const Instruction &I, bool Unsigned) {
  return isFit(&I) && N.keeps(*I.getFunction(), limitsOf(Unsigned));
}

} // namespace vkcc
