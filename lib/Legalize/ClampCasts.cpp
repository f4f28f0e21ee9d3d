#include "Legalize/ClampCasts.h"

#include "IR/Rewrite.h"

#include <cmath>

namespace vkcc {
namespace {

Value *clamp(IRBuilderBase &B, const Options &Opts, Value *X, Type *To, bool Signed) {
  if (X->getType()->getScalarType()->is16bitFPTy())
    X = B.CreateFPExt(X, X->getType()->getWithNewType(B.getFloatTy()));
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

} // namespace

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
