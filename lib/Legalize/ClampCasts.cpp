#include "Legalize/ClampCasts.h"

#include "IR/Guards.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

#include <cmath>

namespace vkcc {
namespace {

Value *compareWithLimits(IRBuilderBase &B, const Options &Opts, Value *X, Type *To, bool Signed) {
  const unsigned Width = std::max(To->getScalarSizeInBits(), 32U);
  Type *Integer = To->getWithNewBitWidth(Width);
  Value *Result = Signed ? B.CreateFPToSI(X, Integer) : B.CreateFPToUI(X, Integer);
  // Narrowing reports a value that is out of range.
  if (Width == 64 && Opts.Mode.int64 == abi::Policy::narrow)
    return Result;

  const APInt Lowest = Signed ? APInt::getSignedMinValue(Width) : APInt::getZero(Width);
  const APInt OfNaN = Width > 32 || X->getType()->getScalarSizeInBits() > 32
                          ? APInt::getSignMask(Width)
                          : APInt::getZero(Width);
  const double End = std::ldexp(1.0, int(Width) - Signed);
  const auto Replace = [&](CmpInst::Predicate Test, double Bound, const APInt &Instead) {
    Value *Holds = B.CreateFCmp(Test, X, ConstantFP::get(X->getType(), Bound));
    Result = B.CreateSelect(Holds, ConstantInt::get(Integer, Instead), Result);
  };
  Replace(CmpInst::FCMP_OGE, End, ~Lowest);
  Replace(OfNaN == Lowest ? CmpInst::FCMP_ULT : CmpInst::FCMP_OLT, Signed ? -End : 0, Lowest);
  if (OfNaN != Lowest)
    Replace(CmpInst::FCMP_UNO, 0, OfNaN);
  return B.CreateTrunc(Result, To);
}

Value *clamp(IRBuilderBase &B, const Options &Opts, Value *X, Type *To, bool Signed) {
  if (X->getType()->getScalarType()->is16bitFPTy())
    X = B.CreateFPExt(X, X->getType()->getWithNewType(B.getFloatTy()));
  if (!X->getType()->isFloatTy() || To->getIntegerBitWidth() > 32 || Opts.narrows())
    return compareWithLimits(B, Opts, X, To, Signed);
  return B.CreateTrunc(B.CreateIntrinsic(B.getInt32Ty(),
                                         Signed ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                         {X}),
                       To);
}

} // namespace

void expandClampedCasts(Program &P) {
  for (Function *F : P.definitions())
    for (IntrinsicInst *Call : collect<IntrinsicInst>(*F)) {
      const bool Signed = Call->getIntrinsicID() == Intrinsic::fptosi_sat;
      if (!P.Opts.Cuda || (!Signed && Call->getIntrinsicID() != Intrinsic::fptoui_sat))
        continue;
      IRBuilder<> B(Call);
      Value *X = Call->getArgOperand(0);
      Type *To = Call->getType();
      // The driver would not clamp an operand that it knew.
      Value *Hidden = B.CreateFAdd(X, B.CreateUIToFP(hiddenFalse(B), X->getType()));
      Value *Plain = Signed ? B.CreateFPToSI(Hidden, To) : B.CreateFPToUI(Hidden, To);
      Value *Clamped = compareWithLimits(B, P.Opts, X, To, Signed);
      Value *Needless = B.CreateIsNotNull(specConstant(B, VKCC_SPEC_CASTS_CLAMP, 0));
      replaceAndErase(*Call, B.CreateSelect(Needless, Plain, Clamped));
    }
}

void clampCasts(Program &P) {
  if (!P.Opts.Cuda)
    return;
  for (Function *F : P.definitions())
    for (IntrinsicInst *Call : collect<IntrinsicInst>(*F)) {
      const Intrinsic::ID Which = Call->getIntrinsicID();
      if (!is_contained<Intrinsic::ID>({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat,
                                        Intrinsic::lrint, Intrinsic::llrint, Intrinsic::lround,
                                        Intrinsic::llround},
                                       Which))
        continue;
      IRBuilder<> B(Call);
      Value *X = Call->getArgOperand(0);
      if (Which == Intrinsic::lrint || Which == Intrinsic::llrint)
        X = B.CreateUnaryIntrinsic(Intrinsic::roundeven, X);
      else if (Which == Intrinsic::lround || Which == Intrinsic::llround)
        X = B.CreateUnaryIntrinsic(Intrinsic::round, X);
      replaceAndErase(*Call, clamp(B, P.Opts, X, Call->getType(), Which != Intrinsic::fptoui_sat));
    }
}

} // namespace vkcc
