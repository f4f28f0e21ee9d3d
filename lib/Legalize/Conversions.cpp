// Expands the conversions from, to and between floating-point types that the device lacks.
#include "Legalize/Operations.h"

#include "IR/Library.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

class Converter {
public:
  Converter(CastInst &Cast, const Options &Opts, bool HasInt64)
      : B(&Cast), X(Cast.getOperand(0)), From(Cast.getSrcTy()), To(Cast.getDestTy()), Opts(Opts),
        HasInt64(HasInt64) {}

  Value *extend() {
    if (From->isFloatTy())
      return Opts.nativeFloat64() ? nullptr : onBits("f64_from_f32", B.getInt64Ty());
    Value *Word = B.CreateZExt(toBits(B, X), B.getInt32Ty());
    return B.CreateFPExt(From->isHalfTy() ? callLibrary(B, "f16_to_f32", B.getFloatTy(), {Word})
                                          : B.CreateBitCast(B.CreateShl(Word, 16), B.getFloatTy()),
                         To);
  }

  Value *truncate() {
    if (To->isFloatTy())
      return Opts.nativeFloat64() ? nullptr : onBits("f64_to_f32", B.getInt32Ty());
    const StringRef Format = To->isHalfTy() ? "f16" : "bf16";
    if (From->isDoubleTy())
      return onBits(Format + "_from_f64", B.getInt32Ty());
    return fromBits(
        B, callLibrary(B, Format + "_from_f32", B.getInt32Ty(), {B.CreateFPExt(X, B.getFloatTy())}),
        To);
  }

  Value *toInteger(bool Signed) {
    const auto Convert = [&](Value *V, Type *Ty) {
      return Signed ? B.CreateFPToSI(V, Ty) : B.CreateFPToUI(V, Ty);
    };
    const unsigned Width = To->getIntegerBitWidth();
    if (From->is16bitFPTy())
      return Convert(B.CreateFPExt(X, B.getFloatTy()), To);
    if (isNativeFloat(From, Opts) && Width < 32)
      return B.CreateTrunc(B.CreateFPToSI(X, B.getInt32Ty()), To);
    if (isNativeFloat(From, Opts) && isNativeInteger(Width)) {
      if (Width == 32 || Signed || From->isDoubleTy())
        return nullptr;
      // NVIDIA saturates the low word of an unsigned 64-bit integer that was a float.
      Value *Large = B.CreateFCmpOGE(X, ConstantFP::get(From, 0x1p63));
      Value *Fitting = B.CreateSelect(Large, B.CreateFMul(X, ConstantFP::get(From, 0.5)), X);
      return B.CreateShl(B.CreateFPToSI(Fitting, To), B.CreateZExt(Large, To));
    }

    // The significand, shifted by the exponent.
    const fltSemantics &Format = From->getFltSemantics();
    const unsigned Fraction = APFloat::semanticsPrecision(Format) - 1;
    Value *Bits = toBits(B, X);
    Type *Wide = B.getIntNTy(std::max(Width, From->getScalarSizeInBits()));
    Value *Biased = B.CreateTrunc(B.CreateLShr(B.CreateShl(Bits, 1), Fraction + 1), B.getInt32Ty());
    Value *Exponent = B.CreateSub(Biased, B.getInt32(APFloat::semanticsMaxExponent(Format)));
    const uint64_t One = uint64_t(1) << Fraction;
    Value *Digits = B.CreateZExt(B.CreateOr(B.CreateAnd(Bits, One - 1), One), Wide);
    Value *Up = B.CreateSub(Exponent, B.getInt32(Fraction));
    Value *Large = B.CreateShl(Digits, B.CreateZExt(Up, Wide));
    Value *Small = B.CreateLShr(Digits, B.CreateZExt(B.CreateNeg(Up), Wide));
    Value *Size = B.CreateTrunc(B.CreateSelect(B.CreateIsNeg(Up), Small, Large), To);
    Size = B.CreateSelect(B.CreateIsNeg(Exponent), ConstantInt::get(To, 0), Size);
    return Signed ? negateIf(B.CreateIsNeg(Bits), Size) : Size;
  }

  Value *fromInteger(bool Signed) {
    const auto Convert = [&](Value *V, Type *Ty) {
      return Signed ? B.CreateSIToFP(V, Ty) : B.CreateUIToFP(V, Ty);
    };
    const DataLayout &Layout = B.GetInsertBlock()->getDataLayout();
    const unsigned Width = From->getIntegerBitWidth();
    const unsigned Needed = Signed ? ComputeMaxSignificantBits(X, Layout)
                                   : computeKnownBits(X, Layout).countMaxActiveBits();
    if (To->is16bitFPTy() && Width == 1)
      return B.CreateSelect(X, ConstantFP::get(To, Signed ? -1 : 1), ConstantFP::get(To, 0));
    // An integer that a float must round is past the range of half.
    if (To->isHalfTy() || (To->isBFloatTy() && Needed <= FloatDigits))
      return B.CreateFPTrunc(Convert(X, B.getFloatTy()), To);
    if (Width != 32 && Needed <= 32)
      return Convert(B.CreateIntCast(X, B.getInt32Ty(), Signed), To);
    if (!To->isBFloatTy() && isNativeFloat(To, Opts) && isNativeInteger(Width))
      return nullptr;
    if (!Signed)
      return fromMagnitude(X);
    Value *Negative = B.CreateIsNeg(X);
    Value *Size = fromMagnitude(negateIf(Negative, X));
    return B.CreateSelect(Negative, B.CreateFNeg(Size), Size);
  }

private:
  static constexpr unsigned FloatDigits = 24;

  bool isNativeInteger(unsigned Width) const { return Width == 32 || (Width == 64 && HasInt64); }
  Value *onBits(const Twine &Routine, Type *Result) {
    return fromBits(B, callLibrary(B, Routine, Result, {toBits(B, X)}), To);
  }
  Value *negateIf(Value *Condition, Value *V) {
    return B.CreateSelect(Condition, B.CreateNeg(V), V);
  }

  /// Keeps the digits of a float, and in the last of them whether any other is set.
  Value *roundToOdd(Value *N) {
    Type *Ty = N->getType();
    Value *Zeros = B.CreateBinaryIntrinsic(Intrinsic::ctlz, N, B.getFalse());
    Value *Drop = B.CreateBinaryIntrinsic(
        Intrinsic::usub_sat, ConstantInt::get(Ty, Ty->getIntegerBitWidth() - FloatDigits), Zeros);
    Value *Top = B.CreateLShr(N, Drop);
    Value *Sticky = B.CreateZExt(B.CreateICmpNE(B.CreateShl(Top, Drop), N), Ty);
    return B.CreateShl(B.CreateOr(Top, Sticky), Drop);
  }

  Value *fromMagnitude(Value *N) {
    if (To->isBFloatTy())
      return B.CreateFPTrunc(B.CreateUIToFP(roundToOdd(N), B.getFloatTy()), To);
    const unsigned Width = N->getType()->getIntegerBitWidth();
    const unsigned Kept = To->getScalarSizeInBits();
    if (Width > Kept) {
      // Keep the leading bits, and in the last of them whether any other is set: they round alike.
      Value *Zeros =
          B.CreateTrunc(B.CreateBinaryIntrinsic(Intrinsic::ctlz, N, B.getFalse()), B.getInt32Ty());
      Value *Drop = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, B.getInt32(Width - Kept), Zeros);
      Value *By = B.CreateZExt(Drop, N->getType());
      Value *Top = B.CreateLShr(N, By);
      Value *Sticky = B.CreateZExt(B.CreateICmpNE(B.CreateShl(Top, By), N), B.getIntNTy(Kept));
      Value *Rounded =
          B.CreateUIToFP(B.CreateOr(B.CreateTrunc(Top, B.getIntNTy(Kept)), Sticky), To);
      const fltSemantics &Format = To->getFltSemantics();
      const unsigned Bias = APFloat::semanticsMaxExponent(Format);
      Value *Biased = B.CreateAdd(B.CreateBinaryIntrinsic(Intrinsic::umin, Drop, B.getInt32(Bias)),
                                  B.getInt32(Bias));
      Value *Scale = B.CreateShl(B.CreateZExt(Biased, B.getIntNTy(Kept)),
                                 APFloat::semanticsPrecision(Format) - 1);
      return B.CreateFMul(Rounded, B.CreateBitCast(Scale, To));
    }
    N = B.CreateZExt(N, B.getInt64Ty());
    if (!Opts.nativeFloat64())
      return fromBits(B, callLibrary(B, "f64_from_u64", N->getType(), {N}), To);
    // Only the sum rounds.
    const auto Word = [&](uint64_t Shift) {
      return B.CreateUIToFP(B.CreateTrunc(B.CreateLShr(N, Shift), B.getInt32Ty()), To);
    };
    Value *High = B.CreateFMul(Word(32), ConstantFP::get(To, 0x1p32));
    return B.CreateFAdd(High, Word(0));
  }

  Builder B;
  Value *X;
  Type *From;
  Type *To;
  const Options &Opts;
  bool HasInt64;
};

} // namespace

Value *expandConversion(Instruction &I, const Options &Opts, bool HasInt64) {
  auto *Cast = dyn_cast<CastInst>(&I);
  if (!Cast)
    return nullptr;
  Converter Convert(*Cast, Opts, HasInt64);
  switch (I.getOpcode()) {
  case Instruction::FPExt:
    return Convert.extend();
  case Instruction::FPTrunc:
    return Convert.truncate();
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return Convert.toInteger(isa<FPToSIInst>(I));
  case Instruction::SIToFP:
  case Instruction::UIToFP:
    return Convert.fromInteger(isa<SIToFPInst>(I));
  default:
    return nullptr;
  }
}

} // namespace vkcc
