#include "Narrowing/IntegerChecks.h"

#include "Narrowing/IntegerMemory.h"
#include "Narrowing/Limits.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

bool isSource(const Value *V) {
  return isa<Instruction>(V) && cast<Instruction>(V)->hasMetadata(SourceMetadata);
}

/// Whether `I` takes its operand as a number that may be INT64_MAX, and not as a pattern of bits.
bool takesSignedLimit(const Instruction &I, SmallPtrSetImpl<const Value *> &Seen) {
  if (isa<PHINode, SelectInst>(I))
    return !Seen.insert(&I).second || all_of(I.users(), [&](const User *U) {
      return takesSignedLimit(*cast<Instruction>(U), Seen);
    });
  if (const auto *Compare = dyn_cast<ICmpInst>(&I))
    return !Compare->isUnsigned();
  if (isFit(&I))
    return !constantOperand<bool>(cast<CallInst>(I), 1);
  if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I))
    return Extreme->isSigned();
  if (isa<CallInst>(I))
    return cast<CallInst>(I).getCalledFunction()->getName() == "printf";
  // After a choice, the code may well have excluded the limit.
  if (!Seen.empty())
    return !I.isBitwiseLogicOp() && I.getOpcode() != Instruction::LShr;
  if (I.getOpcode() == Instruction::Add || I.getOpcode() == Instruction::Sub)
    return I.hasNoSignedWrap();
  return is_contained<unsigned>(
      {Instruction::SDiv, Instruction::SRem, Instruction::AShr, Instruction::SIToFP},
      I.getOpcode());
}

/// These look at bit 63 alone, which the 64-bit value that stays beside the narrow one gives.
bool testsTopBit(const Instruction &I) {
  if (const auto *Compare = dyn_cast<ICmpInst>(&I))
    return Compare->isUnsigned() && any_of(I.operands(), [](const Value *V) {
             return match(V, m_CombineOr(m_SignMask(), m_MaxSignedValue()));
           });
  return match(&I, m_c_And(m_Value(), m_SignMask())) && isOnlyUsedInZeroEqualityComparison(&I);
}

/// An address may be compared, subtracted from another, or cut to its low bits.
bool dropsAddress(const Instruction &I) {
  const APInt *Mask = nullptr;
  return isa<ICmpInst, TruncInst>(I) ||
         match(&I, m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value()))) ||
         ((match(&I, m_c_And(m_Value(), m_APInt(Mask))) ||
           (match(&I, m_URem(m_Value(), m_APInt(Mask))))) &&
          Mask->isIntN(32));
}

/// Whether `V` is a position in an integer, as in `x >> countr_zero(x)`, and so is small if the
/// integer fits.
bool isBitPosition(Value *V, Intrinsic::ID Count = Intrinsic::cttz, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  const APInt *Constant = nullptr;
  Value *X = nullptr;
  if (match(V, m_APInt(Constant))) // 64 is the count for zero.
    return Depth != 0 && (Constant->ult(32) || *Constant == 64);
  if (const auto *Call = dyn_cast<IntrinsicInst>(V))
    return Call->getIntrinsicID() == Count;
  if (Depth == MaxDepth)
    return false;
  if (match(V, m_Sub(m_CombineOr(m_SpecificInt(63), m_SpecificInt(64)), m_Value(X))))
    return Count == Intrinsic::cttz && isBitPosition(X, Intrinsic::ctlz, Depth + 1);
  if (!isa<TruncInst, ZExtInst, SExtInst, PHINode, SelectInst>(V))
    return false;
  const SmallVector<Value *> Sources =
      isa<CastInst>(V) ? SmallVector<Value *>{cast<CastInst>(V)->getOperand(0)} : choicesOf(V);
  return !all_of(Sources, IsaPred<ConstantInt>) &&
         all_of(Sources, [&](Value *Source) { return isBitPosition(Source, Count, Depth + 1); });
}

void keepWide(Instruction &I) { I.setMetadata(SourceMetadata, nullptr); }

void checkAddress(Narrowing &N, Instruction &I) {
  for (User *U : I.users())
    if (auto &Next = *cast<Instruction>(U); dropsAddress(Next))
      keepWide(Next);
    else if (isSource(&Next))
      N.refuse(Next, Int64, "an address does not fit an integer of 32 bits");
}

} // namespace

void refuseConstant(Narrowing &N, const Instruction &At, const APInt &Value, bool Unsigned) {
  N.refuse(At, Int64, "the constant " + toString(Value, 10, !Unsigned) + " does not fit 32 bits");
}

bool isSignTest(const Instruction &I) { return match(&I, m_Shr(m_Value(), m_SpecificInt(63))); }

bool isShortShift(Instruction &I, Ranges &Known) {
  return Known.of(I.getOperand(1), I).getActiveBits() <= 5;
}

void checkConstants(Narrowing &N, Function &Kernel) {
  for (Instruction *I : collect(Kernel)) {
    if (isa<PtrToIntInst>(I) && isSource(I) && I->getType()->isIntegerTy(64))
      checkAddress(N, *I);
    // This remainder needs only the low half, and its divisor need not fit.
    if (const APInt *Divisor = nullptr; isSource(I) &&
                                        match(I, m_URem(m_Value(), m_Power2(Divisor))) &&
                                        Divisor->logBase2() <= 32) {
      auto *Masked = BinaryOperator::CreateAnd(
          I->getOperand(0), ConstantInt::get(I->getType(), *Divisor - 1), "", I->getIterator());
      Masked->copyMetadata(*I);
      replaceAndErase(*I, Masked);
      continue;
    }
    // Its buffers are smaller than 4 GiB, so a difference in elements of two bytes or more fits.
    if (I->hasMetadata(ExactMetadata) && I->getOpcode() == Instruction::SDiv) {
      IRBuilder<> B(I->getNextNode());
      auto *Low = cast<Instruction>(B.CreateTrunc(I, B.getInt32Ty()));
      I->replaceAllUsesWith(B.CreateSExt(Low, I->getType()));
      Low->setOperand(0, I);
    }
  }
  for (Instruction &I : instructions(Kernel)) {
    if (testsTopBit(I)) {
      keepWide(I);
      if (!isa<ICmpInst>(I))
        for (User *U : I.users())
          keepWide(*cast<Instruction>(U));
    }
    if (!isSource(&I) || isa<GetElementPtrInst>(I))
      continue;
    for (const Use &Operand : I.operands()) {
      const auto *Constant = dyn_cast<ConstantInt>(Operand);
      if (!Constant || Constant->getBitWidth() != 64 || Constant->getValue().isIntN(32) ||
          Constant->getValue().isSignedIntN(32))
        continue;
      SmallPtrSet<const Value *, 8> Seen;
      const bool Limit = isLimit(Constant->getSExtValue(), /*Unsigned=*/false);
      if (!Limit || !takesSignedLimit(I, Seen))
        refuseConstant(N, I, Constant->getValue(), Limit || !Constant->getValue().isSignedIntN(48));
    }
  }
}

void checkWidths(Narrowing &N, Function &Kernel, Ranges &Known) {
  for (Instruction &I : instructions(Kernel)) {
    if (!isSource(&I))
      continue;
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    Value *X = nullptr;
    Value *Y = nullptr;
    if (I.isShift() && I.getType()->isIntegerTy(64) && !isSignTest(I)) {
      if (isShortShift(I, Known) || isBitPosition(I.getOperand(1)))
        continue;
      N.refuse(I, Int64,
               isa<Constant>(I.getOperand(1))
                   ? "a shift by 32 or more needs the high half of an integer, which is lost"
                   : "this may shift by 32 or more, and the high half of an integer is lost");
    } else if (match(&I, m_Shr(m_Mul(m_Value(X), m_Value(Y)), m_Value())) &&
               I.getType()->isIntegerTy(128) && (isSource(X) || isSource(Y))) {
      N.refuse(I, Int64, "the high half of a 64-bit product is lost");
    } else if (isa<IntToPtrInst>(I)) {
      N.refuse(I, Int64, "an address does not fit an integer of 32 bits");
    } else if (isa<BitCastInst>(I) ||
               (Call && is_contained({Intrinsic::bswap, Intrinsic::bitreverse, Intrinsic::fshl,
                                      Intrinsic::fshr},
                                     Call->getIntrinsicID()))) {
      N.refuse(I, Int64, "this needs all 64 bits of an integer, half of which are lost");
    }
  }
}

} // namespace vkcc
