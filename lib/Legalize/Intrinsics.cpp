// Expands the integer intrinsics, and the divisions that the device cannot be trusted with.
#include "Legalize/Operations.h"

#include "IR/Builtins.h"
#include "IR/Library.h"
#include "IR/Rewrite.h"

#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Support/DivisionByConstantInfo.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"

namespace vkcc {
namespace {

class Expander {
public:
  explicit Expander(CallInst &Call)
      : Call(Call), B(&Call), X(Call.getArgOperand(0)),
        Y(Call.arg_size() > 1 ? Call.getArgOperand(1) : nullptr), Ty(X->getType()),
        Width(Ty->getScalarSizeInBits()) {}

  Value *expand() {
    switch (const Intrinsic::ID Which = Call.getIntrinsicID()) {
    case Intrinsic::smin:
    case Intrinsic::smax:
    case Intrinsic::umin:
    case Intrinsic::umax:
      return Width == 32
                 ? nullptr
                 : B.CreateSelect(B.CreateICmp(MinMaxIntrinsic::getPredicate(Which), X, Y), X, Y);
    case Intrinsic::abs:
      return absolute(X);
    case Intrinsic::scmp:
    case Intrinsic::ucmp: {
      const auto Holds = [&](CmpInst::Predicate How) {
        return B.CreateZExt(B.CreateICmp(How, X, Y), Call.getType());
      };
      Value *Greater = Holds(CmpIntrinsic::getGTPredicate(Which));
      return B.CreateSub(Greater, Holds(CmpIntrinsic::getLTPredicate(Which)));
    }
    case Intrinsic::ctpop:
      return Width == 32 ? nullptr : countOnes();
    case Intrinsic::ctlz:
    case Intrinsic::cttz:
      return countZeros(Which == Intrinsic::ctlz);
    case Intrinsic::bitreverse:
      return Width == 32 ? nullptr : reverseBits();
    case Intrinsic::bswap:
      return swapBytes();
    case Intrinsic::fshl:
    case Intrinsic::fshr:
      return funnelShift(Which == Intrinsic::fshl);
    default:
      if (auto *Arithmetic = dyn_cast<BinaryOpIntrinsic>(&Call))
        return checkedArithmetic(*Arithmetic);
      return nullptr;
    }
  }

  /// Not every device can move 64 bits between lanes.
  Value *moveByWords() {
    SmallVector<Value *, 2> Args(Call.args());
    Value *Bits = toBits(B, X);
    Value *Result = B.getInt64(0);
    for (const uint64_t Shift : {0, 32}) {
      Args[0] = B.CreateTrunc(B.CreateLShr(Bits, Shift), B.getInt32Ty());
      Value *Moved = callBuiltin(B, builtinOf(&Call), B.getInt32Ty(), Args);
      Result = B.CreateOr(Result, B.CreateShl(B.CreateZExt(Moved, B.getInt64Ty()), Shift));
    }
    return fromBits(B, Result, Ty);
  }

private:
  Value *number(uint64_t N) { return ConstantInt::get(Ty, N); }
  Value *absolute(Value *V) {
    Value *Negated = B.CreateNeg(V);
    return B.CreateSelect(B.CreateIsNeg(V), Negated, V);
  }
  unsigned wordCount() const { return divideCeil(Width, 32); }
  Value *word(uint64_t Index) { return word(X, Index); }
  Value *word(Value *V, uint64_t Index) {
    return B.CreateZExtOrTrunc(B.CreateLShr(V, 32 * Index), B.getInt32Ty());
  }

  Value *countOnes() {
    Value *Sum = B.getInt32(0);
    for (unsigned Index = 0; Index != wordCount(); ++Index)
      Sum = B.CreateAdd(Sum, B.CreateUnaryIntrinsic(Intrinsic::ctpop, word(Index)));
    return B.CreateZExtOrTrunc(Sum, Ty);
  }

  Value *countZeros(bool Leading) {
    Value *Count = B.getInt32(Width);
    for (unsigned Step = 0; Step != wordCount(); ++Step) {
      const unsigned Index = Leading ? Step : wordCount() - 1 - Step;
      Value *Word = word(Index);
      Value *Bit = callBuiltin(B, Leading ? Builtin::HighestBit : Builtin::LowestBit,
                               B.getInt32Ty(), {Word});
      Value *Here = Leading ? B.CreateSub(B.getInt32(Width - 1 - 32 * Index), Bit)
                            : B.CreateAdd(Bit, B.getInt32(32 * Index));
      // The position -1 gives the right count if all bits are zero.
      Count = Leading && Step == 0 ? Here : B.CreateSelect(B.CreateIsNull(Word), Count, Here);
    }
    return B.CreateZExtOrTrunc(Count, Ty);
  }

  Value *reverseBits() {
    Type *Whole = B.getIntNTy(32 * wordCount());
    Value *Result = ConstantInt::get(Whole, 0);
    for (unsigned Index = 0; Index != wordCount(); ++Index) {
      Value *Word = B.CreateZExt(B.CreateUnaryIntrinsic(Intrinsic::bitreverse, word(Index)), Whole);
      Result = B.CreateOr(Result, B.CreateShl(Word, uint64_t(32) * (wordCount() - 1 - Index)));
    }
    return B.CreateTrunc(B.CreateLShr(Result, 32 * wordCount() - Width), Ty);
  }

  Value *swapBytes() {
    Value *Result = number(0);
    for (unsigned Bit = 0; Bit != Width; Bit += 8)
      Result =
          B.CreateOr(Result, B.CreateShl(B.CreateAnd(B.CreateLShr(X, Bit), 0xFF), Width - 8 - Bit));
    return Result;
  }

  /// The 64 bits of X:Y from bit `First` on. A GPU has funnel shifts only of words.
  Value *bitsFrom(uint64_t First) {
    const std::array Words{word(Y, 0), word(Y, 1), word(X, 0), word(X, 1)};
    const auto Part = [&](uint64_t Index) {
      Index += First / 32;
      return B.CreateZExt(
          B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::fshr,
                            {Words[Index + 1], Words[Index], B.getInt32(First % 32)}),
          Ty);
    };
    Value *Low = Part(0);
    return B.CreateOr(B.CreateShl(Part(1), 32), Low);
  }

  /// One side moves in two steps, so that no shift is by the whole width.
  Value *funnelShift(bool Left) {
    if (Width == 1)
      return Left ? X : Y;
    Value *By = Call.getArgOperand(2);
    By = isPowerOf2_32(Width) ? B.CreateAnd(By, Width - 1) : B.CreateURem(By, number(Width));
    if (const auto *Known = dyn_cast<ConstantInt>(By); Known && !Known->isZero() && Width == 64)
      return bitsFrom(Left ? 64 - Known->getZExtValue() : Known->getZExtValue());
    Value *Rest = B.CreateSub(number(Width - 1), By);
    const auto Far = [&](Instruction::BinaryOps Shift, Value *V) {
      return isa<ConstantInt>(By) && !cast<ConstantInt>(By)->isZero()
                 ? B.CreateBinOp(Shift, V, B.CreateAdd(Rest, number(1)))
                 : B.CreateBinOp(Shift, B.CreateBinOp(Shift, V, number(1)), Rest);
    };
    Value *High = Left ? B.CreateShl(X, By) : Far(Instruction::Shl, X);
    return B.CreateOr(High, Left ? Far(Instruction::LShr, Y) : B.CreateLShr(Y, By));
  }

  Value *overflows(const BinaryOpIntrinsic &Operation, Value *Result) {
    const bool Signed = Operation.isSigned();
    const bool Adds = Operation.getBinaryOp() == Instruction::Add;
    if (Operation.getBinaryOp() == Instruction::Mul) {
      const auto Wide = [&](Value *V) {
        return B.CreateIntCast(V, B.getIntNTy(2 * Width), Signed);
      };
      Value *Left = Wide(X);
      Value *Product = B.CreateMul(Left, Wide(Y));
      return B.CreateICmpNE(Product, Wide(Result));
    }
    if (!Signed)
      return B.CreateICmpULT(Adds ? Result : X, Y);
    Value *Changed = B.CreateXor(X, Result);
    return B.CreateIsNeg(B.CreateAnd(Changed, B.CreateXor(Y, Adds ? Result : X)));
  }

  Value *checkedArithmetic(BinaryOpIntrinsic &Operation) {
    Value *Result = B.CreateBinOp(Operation.getBinaryOp(), X, Y);
    Value *Overflow = overflows(Operation, Result);
    if (isa<WithOverflowInst>(Operation))
      return B.CreateInsertValue(B.CreateInsertValue(PoisonValue::get(Call.getType()), Result, 0),
                                 Overflow, 1);
    Value *Limit = Operation.isSigned()
                       ? B.CreateXor(B.CreateAShr(X, Width - 1), APInt::getSignedMaxValue(Width))
                   : Operation.getBinaryOp() == Instruction::Add ? Constant::getAllOnesValue(Ty)
                                                                 : number(0);
    return B.CreateSelect(Overflow, Limit, Result);
  }

  CallInst &Call;
  Builder B;
  Value *X;
  Value *Y;
  Type *Ty;
  unsigned Width;
};

/// For 64 bits, unsigned, by a product with the reciprocal.
Value *divideByConstant(IRBuilderBase &B, Value *X, const APInt &Divisor) {
  const auto Magic = UnsignedDivisionByConstantInfo::get(Divisor);
  Type *Wide = B.getInt128Ty();
  Value *Product = B.CreateMul(B.CreateZExt(B.CreateLShr(X, Magic.PreShift), Wide),
                               B.getInt(Magic.Magic.zext(128)));
  Value *High = B.CreateTrunc(B.CreateLShr(Product, 64), X->getType());
  if (Magic.IsAdd)
    High = B.CreateAdd(B.CreateLShr(B.CreateSub(X, High), 1), High);
  return B.CreateLShr(High, Magic.PostShift);
}

/// The intrinsics that compute nothing on a device.
Value *dropHint(IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::objectsize:
    return lowerObjectSizeCall(&Call, Call.getDataLayout(), nullptr, /*MustSucceed=*/true);
  case Intrinsic::is_constant:
    return ConstantInt::getFalse(Call.getType());
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
    return Call.getArgOperand(0);
  case Intrinsic::ptrmask: {
    IRBuilder<> B(&Call);
    Value *Bits = toBits(B, Call.getArgOperand(0));
    Value *Cleared = B.CreateAnd(Bits, B.CreateNot(Call.getArgOperand(1)));
    return B.CreatePtrAdd(Call.getArgOperand(0), B.CreateNeg(Cleared));
  }
  case Intrinsic::prefetch:
  case Intrinsic::stacksave:
  case Intrinsic::stackrestore:
    return &Call;
  default:
    return Call.isAssumeLikeIntrinsic() ? &Call : nullptr;
  }
}

} // namespace

Value *expandIntrinsic(Instruction &I) {
  if (is_contained({Builtin::SubgroupShuffle, Builtin::SubgroupFirst, Builtin::WarpShuffle},
                   builtinOf(&I)) &&
      I.getType()->getScalarSizeInBits() == 64)
    return Expander(cast<CallInst>(I)).moveByWords();
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return nullptr;
  if (Value *Plain = dropHint(*Call))
    return Plain;
  if (Call->arg_empty() || !Call->getArgOperand(0)->getType()->isIntegerTy())
    return nullptr;
  return Expander(*Call).expand();
}

Value *expandDivision(Instruction &I) {
  if (!I.isIntDivRem())
    return nullptr;
  const unsigned Width = I.getType()->getIntegerBitWidth();
  const auto Opcode = cast<BinaryOperator>(I).getOpcode();
  const bool Signed = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  Value *X = I.getOperand(0);
  Value *Y = I.getOperand(1);
  Builder B(&I);
  const auto Needs = [&](Value *V) {
    // One bit more, because the least value divided by -1 does not fit.
    return Signed ? ComputeMaxSignificantBits(V, I.getDataLayout()) + (V == X)
                  : computeKnownBits(V, I.getDataLayout()).countMaxActiveBits();
  };
  const unsigned Needed = std::min(Width, std::max(Needs(X), Needs(Y)));
  if (const unsigned Fitting = Needed <= 32 ? 32 : Needed <= 64 ? 64 : Width; Fitting != Width) {
    Value *Left = B.CreateIntCast(X, B.getIntNTy(Fitting), Signed);
    Value *Right = B.CreateIntCast(Y, B.getIntNTy(Fitting), Signed);
    return B.CreateIntCast(B.CreateBinOp(Opcode, Left, Right), I.getType(), Signed);
  }

  // NVIDIA's driver miscompiles a few kernels with its own 64-bit division, also by a constant.
  const bool Native = Width == 32;
  // Vulkan leaves the remainder of negative numbers undefined.
  if (Opcode == Instruction::SRem || (Opcode == Instruction::URem && !Native))
    return B.CreateSub(X, B.CreateMul(Signed ? B.CreateSDiv(X, Y) : B.CreateUDiv(X, Y), Y));
  if (Native)
    return nullptr;
  if (Signed) {
    const auto Negate = [&](Value *V, Value *Sign) {
      return B.CreateSub(B.CreateXor(V, Sign), Sign);
    };
    Value *SignOfX = B.CreateAShr(X, Width - 1);
    Value *SignOfY = B.CreateAShr(Y, Width - 1);
    Value *Left = Negate(X, SignOfX);
    Value *Quotient = B.CreateUDiv(Left, Negate(Y, SignOfY));
    return Negate(Quotient, B.CreateXor(SignOfX, SignOfY));
  }
  if (const auto *Known = dyn_cast<ConstantInt>(Y); Known && Known->getValue().isPowerOf2())
    return B.CreateLShr(X, Known->getValue().logBase2());
  if (const auto *Known = dyn_cast<ConstantInt>(Y); Known && !Known->isZero() && Width == 64)
    return divideByConstant(B, X, Known->getValue());
  if (Width == 64)
    return callLibrary(B, "udiv64", I.getType(), {X, Y});
  auto *Copy = cast<BinaryOperator>(B.Insert(I.clone()));
  const WeakTrackingVH Quotient(Copy);
  llvm::expandDivision(Copy);
  return Quotient;
}

} // namespace vkcc
