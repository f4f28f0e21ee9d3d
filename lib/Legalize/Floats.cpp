// Expands floating-point operations: 16-bit ones are done in float, emulated double ones by the
// device library, and of the native ones those that Vulkan lacks or does not round correctly.
#include "Legalize/Operations.h"

#include "IR/Builtins.h"
#include "IR/Library.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

class Expander {
public:
  Expander(Instruction &I, const Options &Opts) : I(I), B(&I), Opts(Opts) {
    append_range(Args, isa<CallInst>(I) ? cast<CallInst>(I).args() : I.operands());
    Ty = Args[0]->getType();
    if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
      Which = Call->getIntrinsicID();
    if (isa<FPMathOperator>(I))
      B.setFastMathFlags(I.getFastMathFlags());
  }

  Value *expand() {
    if (Value *New = onSign())
      return New;
    if (Value *New = Ty->isHalfTy() ? inHalf() : nullptr)
      return New;
    if (Ty->is16bitFPTy())
      return inFloat();
    if (Value *New = bySimplerOperations())
      return New;
    if (Value *New = isNativeFloat(Ty, Opts) ? native() : emulated())
      return New;
    return byLibrary();
  }

private:
  APInt signBit() const { return APInt::getSignMask(Ty->getScalarSizeInBits()); }
  Value *magnitude(Value *V) { return B.CreateAnd(toBits(B, V), ~signBit()); }
  Value *bitsOf(const APFloat &Number) { return B.getInt(Number.bitcastToAPInt()); }
  Value *infinity() { return bitsOf(APFloat::getInf(Ty->getFltSemantics())); }
  Value *isNaN(Value *V) { return B.CreateICmpUGT(magnitude(V), infinity()); }
  Value *builtin(Builtin Operation) { return callBuiltin(B, Operation, Ty, Args); }
  Value *library(const Twine &Name, Type *Result = nullptr) {
    return callLibrary(B, Name + (Ty->isFloatTy() ? "f" : ""), Result ? Result : Ty, Args);
  }
  /// As in CUDA, -ffast-math leaves double division and square root exact.
  bool isApproximate() const { return Ty->isFloatTy() && I.hasApproxFunc(); }

  Value *onSign() {
    if (Which == Intrinsic::is_fpclass)
      return isInClass(constantOperand<FPClassTest>(cast<CallInst>(I), 1));
    if (Which == Intrinsic::copysign) {
      Value *Size = magnitude(Args[0]);
      return fromBits(B, B.CreateOr(Size, B.CreateAnd(toBits(B, Args[1]), signBit())), Ty);
    }
    if (isNativeFloat(Ty, Opts))
      return nullptr;
    if (I.getOpcode() == Instruction::FNeg)
      return fromBits(B, B.CreateXor(toBits(B, Args[0]), signBit()), Ty);
    return Which == Intrinsic::fabs ? fromBits(B, magnitude(Args[0]), Ty) : nullptr;
  }

  Value *isInClass(FPClassTest Wanted) {
    const fltSemantics &Format = Ty->getFltSemantics();
    const APInt Infinity = APFloat::getInf(Format).bitcastToAPInt();
    const APInt Zero = APInt::getZero(Infinity.getBitWidth());
    // The classes in the order of their magnitudes, each with its least one.
    const std::array<std::pair<FPClassTest, APInt>, 6> Classes{
        {{fcZero, Zero},
         {fcSubnormal, Zero + 1},
         {fcNormal, APFloat::getSmallestNormalized(Format).bitcastToAPInt()},
         {fcInf, Infinity},
         {fcSNan, Infinity + 1},
         {fcQNan, APFloat::getQNaN(Format).bitcastToAPInt()}}};
    Value *Size = magnitude(Args[0]);
    const auto Test = [&](FPClassTest Side) {
      Value *Result = B.getFalse();
      bool Before = false;
      for (const auto &[Class, Least] : Classes)
        if (const bool In = (Wanted & Class & (Side | fcNan)) != fcNone;
            std::exchange(Before, In) != In)
          Result = B.CreateXor(Result, B.CreateICmpUGE(Size, B.getInt(Least)));
      return Result;
    };
    Value *IfPositive = Test(fcPositive);
    if (Wanted == fneg(Wanted))
      return IfPositive;
    Value *IfNegative = Test(fcNegative);
    return B.CreateSelect(B.CreateIsNeg(toBits(B, Args[0])), IfNegative, IfPositive);
  }

  /// The runtime may replace these routines by the device's instructions.
  Value *inHalf() {
    const unsigned Opcode = I.getOpcode();
    if (!is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul}, Opcode))
      return nullptr;
    const auto Word = [&](Value *V) { return B.CreateZExt(toBits(B, V), B.getInt32Ty()); };
    Value *Left = Word(Args[0]);
    Value *Right = B.CreateXor(Word(Args[1]), Opcode == Instruction::FSub ? 0x8000 : 0);
    return fromBits(B,
                    callLibrary(B, Opcode == Instruction::FMul ? "f16x2_mul" : "f16x2_add",
                                B.getInt32Ty(), {Left, Right}),
                    Ty);
  }

  /// Rounding twice does no harm, because float has more than twice the digits.
  Value *inFloat() {
    for (Value *&Arg : Args)
      if (Arg->getType() == Ty)
        Arg = B.CreateFPExt(Arg, B.getFloatTy());
    if (auto *Compare = dyn_cast<FCmpInst>(&I))
      return B.CreateFCmp(Compare->getPredicate(), Args[0], Args[1]);
    if (I.isBinaryOp())
      return B.CreateFPTrunc(B.CreateNAryOp(I.getOpcode(), Args), Ty);
    if (I.getType()->isIntegerTy())
      return B.CreateIntrinsic(I.getType(), Which, Args);
    return I.getType() == Ty ? B.CreateFPTrunc(B.CreateIntrinsic(B.getFloatTy(), Which, Args), Ty)
                             : nullptr;
  }

  Value *bySimplerOperations() {
    Value *X = Args[0];
    switch (Which) {
    case Intrinsic::canonicalize:
      return X;
    case Intrinsic::rint:
    case Intrinsic::nearbyint:
      return B.CreateUnaryIntrinsic(Intrinsic::roundeven, X);
    case Intrinsic::round: {
      APFloat AlmostHalf(Ty->getFltSemantics(), "0.5");
      AlmostHalf.next(/*nextDown=*/true);
      B.clearFastMathFlags();
      return B.CreateUnaryIntrinsic(
          Intrinsic::trunc, B.CreateFAdd(X, B.CreateCopySign(ConstantFP::get(Ty, AlmostHalf), X)));
    }
    case Intrinsic::lround:
    case Intrinsic::llround:
      return B.CreateFPToSI(B.CreateUnaryIntrinsic(Intrinsic::round, X), I.getType());
    case Intrinsic::lrint:
    case Intrinsic::llrint:
      return B.CreateFPToSI(B.CreateUnaryIntrinsic(Intrinsic::roundeven, X), I.getType());
    case Intrinsic::minimum:
    case Intrinsic::minimumnum:
      return extreme(CmpInst::FCMP_OLT, Instruction::Or, Which == Intrinsic::minimum);
    case Intrinsic::maximum:
    case Intrinsic::maximumnum:
      return extreme(CmpInst::FCMP_OGT, Instruction::And, Which == Intrinsic::maximum);
    default:
      break;
    }
    if (const auto *Compare = dyn_cast<FCmpInst>(&I);
        Compare && is_contained({CmpInst::FCMP_TRUE, CmpInst::FCMP_FALSE}, Compare->getPredicate()))
      return B.getInt1(Compare->getPredicate() == CmpInst::FCMP_TRUE);
    return nullptr;
  }

  /// `OnTie` joins the bits of equal operands, which picks among the zeros.
  Value *extreme(CmpInst::Predicate FirstWins, Instruction::BinaryOps OnTie, bool NaNWins) {
    Value *X = Args[0];
    Value *Y = Args[1];
    Value *Bits = toBits(B, X);
    Value *Tie = fromBits(B, B.CreateBinOp(OnTie, Bits, toBits(B, Y)), Ty);
    Value *Wins = B.CreateFCmp(FirstWins, X, Y);
    Value *Unequal = B.CreateSelect(B.CreateOr(Wins, isNaN(NaNWins ? X : Y)), X, Y);
    return B.CreateSelect(B.CreateFCmpOEQ(X, Y), Tie, Unequal);
  }

  /// Fuses a sum with a product, if both allow it.
  Value *contract() {
    for (const unsigned Side : {0, 1}) {
      auto *Product = dyn_cast<BinaryOperator>(Args[Side]);
      if (!I.hasAllowContract() || !Product || Product->getOpcode() != Instruction::FMul ||
          !Product->hasAllowContract() || !Product->hasOneUse())
        continue;
      Args = {Product->getOperand(0), Product->getOperand(1), Args[1 - Side]};
      if (I.getOpcode() == Instruction::FSub)
        Args[Side == 0 ? 2 : 0] = B.CreateFNeg(Args[Side == 0 ? 2 : 0]);
      return mad();
    }
    return nullptr;
  }

  /// A negation costs NVIDIA an instruction. So it goes to the factor that is more likely to be
  /// computed outside the loop, or to be negated for other products too.
  Value *mad() {
    const auto Reuse = [&](const Value *V) {
      const auto *From = dyn_cast<Instruction>(V);
      return std::tuple(isa<Constant>(V), !From || From->getParent() != I.getParent(),
                        V->hasNUsesOrMore(2));
    };
    for (const unsigned Side : {0, 1})
      if (Value *Factor = nullptr;
          match(Args[Side], m_FNeg(m_Value(Factor))) && Reuse(Args[1 - Side]) > Reuse(Factor)) {
        Args = {Factor, B.CreateFNeg(Args[1 - Side]), Args[2]};
        break;
      }
    return builtin(Builtin::NativeMad);
  }

  /// 1 / V by a negated exponent, if V is a power that has no other use.
  Value *inverseOfPower(Value *V) {
    const auto *Power = dyn_cast<IntrinsicInst>(V);
    if (!Power || !Power->hasOneUse() || Power->getParent() != I.getParent() ||
        !is_contained({Intrinsic::pow, Intrinsic::exp, Intrinsic::exp2, Intrinsic::exp10},
                      Power->getIntrinsicID()))
      return nullptr;
    SmallVector<Value *, 2> Operands(Power->args());
    Operands.back() = B.CreateFNeg(Operands.back());
    return B.CreateIntrinsic(Ty, Power->getIntrinsicID(), Operands);
  }

  Value *native() {
    if (I.getOpcode() == Instruction::FAdd || I.getOpcode() == Instruction::FSub)
      return contract();
    if (I.getOpcode() == Instruction::FDiv) {
      if (!isApproximate())
        return library("exact_div");
      if (Value *Square = nullptr; match(Args[1], m_Sqrt(m_Value(Square))))
        return B.CreateFMul(Args[0], callBuiltin(B, Builtin::NativeRsqrt, Ty, {Square}));
      if (Value *Factor = inverseOfPower(Args[1]))
        return B.CreateFMul(Args[0], Factor);
      return builtin(Builtin::NativeDivide);
    }
    switch (Which) {
    case Intrinsic::sqrt:
      return isApproximate() ? builtin(Builtin::NativeSqrt) : library("exact_sqrt");
    case Intrinsic::fma:
      return I.hasAllowReassoc() ? builtin(Builtin::NativeMad) : library("exact_fma");
    case Intrinsic::fmuladd:
      return mad();
    case Intrinsic::trunc:
      return Ty->isFloatTy() ? builtin(Builtin::NativeTrunc) : library("exact_trunc");
    case Intrinsic::roundeven:
      return Ty->isFloatTy() ? builtin(Builtin::NativeRoundEven) : library("exact_roundeven");
    default:
      return nullptr;
    }
  }

  Value *soft(const Twine &Name, ArrayRef<Value *> Operands, Type *Result = nullptr) {
    const auto Bits = map_to_vector(Operands, [&](Value *V) { return toBits(B, V); });
    Value *Call = callLibrary(B, "f64_" + Name, Result ? Result : B.getInt64Ty(), Bits);
    return Result ? Call : fromBits(B, Call, Ty);
  }

  Value *emulatedCompare(CmpInst::Predicate How) {
    if (CmpInst::isUnordered(How) && How != CmpInst::FCMP_UNO)
      return B.CreateNot(emulatedCompare(CmpInst::getInversePredicate(How)));
    const auto Holds = [&](StringRef Name, bool Swapped) {
      return soft(Name, {Args[Swapped], Args[!Swapped]}, B.getInt1Ty());
    };
    switch (How) {
    case CmpInst::FCMP_OEQ:
      return Holds("eq", false);
    case CmpInst::FCMP_OLT:
    case CmpInst::FCMP_OGT:
      return Holds("lt", How == CmpInst::FCMP_OGT);
    case CmpInst::FCMP_OLE:
    case CmpInst::FCMP_OGE:
      return Holds("le", How == CmpInst::FCMP_OGE);
    case CmpInst::FCMP_ONE: {
      Value *Less = Holds("lt", false);
      return B.CreateOr(Less, Holds("lt", true));
    }
    default: {
      Value *First = isNaN(Args[0]);
      return B.CreateXor(B.CreateOr(First, isNaN(Args[1])), How == CmpInst::FCMP_ORD);
    }
    }
  }

  Value *emulated() {
    switch (I.getOpcode()) {
    case Instruction::FAdd:
      return soft("add", Args);
    case Instruction::FSub:
      return soft("add", {Args[0], B.CreateFNeg(Args[1])});
    case Instruction::FMul:
      return soft("mul", Args);
    case Instruction::FDiv:
      return soft("div", Args);
    case Instruction::FCmp:
      return emulatedCompare(cast<FCmpInst>(I).getPredicate());
    default:
      break;
    }
    switch (builtinOf(&I)) {
    case Builtin::NativeFma:
    case Builtin::NativeMad:
      return soft("fma", Args);
    case Builtin::NativeDivide:
      return soft("div", Args);
    case Builtin::NativeSqrt:
      return soft("sqrt", Args);
    case Builtin::NativeRsqrt:
      return soft("div", {ConstantFP::get(Ty, 1), soft("sqrt", Args)});
    case Builtin::NativeTrunc:
      return soft("trunc", Args);
    case Builtin::NativeRoundEven:
      return soft("roundeven", Args);
    default:
      break;
    }
    switch (Which) {
    case Intrinsic::fmuladd:
      return soft("add", {soft("mul", {Args[0], Args[1]}), Args[2]});
    case Intrinsic::minnum:
      return extreme(CmpInst::FCMP_OLT, Instruction::Or, false);
    case Intrinsic::maxnum:
      return extreme(CmpInst::FCMP_OGT, Instruction::And, false);
    case Intrinsic::fma:
    case Intrinsic::sqrt:
    case Intrinsic::floor:
    case Intrinsic::ceil:
    case Intrinsic::trunc:
    case Intrinsic::roundeven:
      return soft(name(), Args);
    default:
      return nullptr;
    }
  }

  StringRef name() const { return Intrinsic::getBaseName(Which).split('.').second; }

  /// The C function writes the members from `First` on through pointers.
  Value *withResultPointers(unsigned First) {
    auto *Results = cast<StructType>(I.getType());
    for (Type *Member : Results->elements().drop_front(First))
      Args.push_back(createLocal(*I.getFunction(), Member));
    Value *Returned = library(name(), First == 0 ? B.getVoidTy() : Ty);
    Value *Result = PoisonValue::get(Results);
    for (const auto [Index, Member] : enumerate(Results->elements()))
      Result = B.CreateInsertValue(
          Result, Index < First ? Returned : B.CreateLoad(Member, Args[1 + Index - First]), Index);
    return Result;
  }

  Value *byLibrary() {
    if (I.getOpcode() == Instruction::FRem)
      return library("fmod");
    if (is_contained<Intrinsic::ID>({Intrinsic::sincos, Intrinsic::frexp, Intrinsic::modf}, Which))
      return withResultPointers(Which != Intrinsic::sincos);
    const bool HasFunction =
        Which != Intrinsic::not_intrinsic &&
        is_contained({"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
                      "exp", "exp2", "exp10", "log", "log2", "log10", "pow", "powi", "ldexp"},
                     name());
    return HasFunction ? library(name()) : nullptr;
  }

  Instruction &I;
  Builder B;
  const Options &Opts;
  SmallVector<Value *, 3> Args;
  Type *Ty = nullptr;
  Intrinsic::ID Which = Intrinsic::not_intrinsic;
};

} // namespace

Value *expandFloat(Instruction &I, const Options &Opts) {
  const bool Computes = isa<BinaryOperator, UnaryOperator, FCmpInst, IntrinsicInst>(I) ||
                        belongsTo(builtinOf(&I), Family::FloatMath);
  if (!Computes || !I.getOperand(0)->getType()->isFloatingPointTy())
    return nullptr;
  return Expander(I, Opts).expand();
}

} // namespace vkcc
