#include "Legalize/GuardDrivers.h"

#include "IR/Access.h"
#include "IR/Builtins.h"
#include "IR/Guards.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

void hideZeros(Instruction &I) {
  IRBuilder<> B(&I);
  for (Use &Operand : I.operands())
    if (const auto *Number = dyn_cast<ConstantFP>(Operand); Number && Number->isZero())
      Operand = B.CreateSelect(guardedFalse(B, VKCC_GUARD_ZEROS, 0),
                               ConstantFP::get(I.getType(), 1), Operand);
}

/// The driver takes an atomic's type from its first operand, and a cast does not change that type.
void hideDouble(CallInst &Atomic) {
  IRBuilder<> B(&Atomic);
  Use &Operand =
      Atomic.getArgOperandUse(Access::NumOperands + (builtinOf(&Atomic) == Builtin::Update));
  if (!isa<Constant>(Operand))
    Operand = B.CreateSelect(guardedFalse(B, VKCC_GUARD_ATOMICS, 0), B.getInt64(1), Operand);
}

void convertByHalves(UIToFPInst &I) {
  Value *Word = I.getOperand(0);
  if (computeKnownBits(Word, I.getDataLayout()).isNonNegative())
    return;
  IRBuilder<> B(&I);
  Type *Ty = I.getType();
  Value *High = B.CreateSIToFP(B.CreateLShr(Word, 16), Ty);
  Value *Scaled = B.CreateFMul(High, ConstantFP::get(Ty, 0x1p16));
  Value *Sum = B.CreateFAdd(Scaled, B.CreateSIToFP(B.CreateAnd(Word, 0xFFFF), Ty));
  Value *Plain = B.CreateUIToFP(Word, Ty);
  replaceAndErase(I, B.CreateSelect(isGuarding(B, VKCC_GUARD_CONVERSION), Sum, Plain));
}

void extendByWords(SExtInst &I) {
  IRBuilder<> B(&I);
  Value *Word = I.getOperand(0);
  Value *Pair = B.CreateInsertElement(
      Constant::getNullValue(FixedVectorType::get(B.getInt32Ty(), 2)), Word, B.getInt32(0));
  Pair = B.CreateInsertElement(Pair, B.CreateAShr(Word, 31), B.getInt32(1));
  Value *Joined = B.CreateBitCast(Pair, I.getType());
  Value *Plain = B.CreateSExt(Word, I.getType());
  replaceAndErase(I, B.CreateSelect(isGuarding(B, VKCC_GUARD_SIGN_EXTENSION), Joined, Plain));
}

void negateByBits(Instruction &I) {
  IRBuilder<> B(&I);
  Value *Pair = B.CreateBitCast(I.getOperand(0), FixedVectorType::get(B.getInt32Ty(), 2));
  Value *High = B.CreateXor(B.CreateExtractElement(Pair, B.getInt32(1)), APInt::getSignMask(32));
  replaceAndErase(I,
                  B.CreateBitCast(B.CreateInsertElement(Pair, High, B.getInt32(1)), I.getType()));
}

bool isCompared(const Value *V, unsigned Depth = 0) {
  return any_of(V->users(), [&](const User *By) {
    return isa<ICmpInst>(By) ||
           (Depth < 3 && cast<Instruction>(By)->isBitwiseLogicOp() && isCompared(By, Depth + 1));
  });
}

bool isSmallProduct(const Instruction &I) {
  return I.getOpcode() == Instruction::Mul && I.getType()->isIntegerTy(32) && isCompared(&I) &&
         all_of(I.operand_values(), [&](const Value *V) {
           return !isa<Constant>(V) &&
                  computeKnownBits(V, I.getDataLayout()).countMaxActiveBits() <= 16;
         });
}

void hideOperand(Instruction &I) {
  IRBuilder<> B(&I);
  I.setOperand(
      0, B.CreateSelect(hiddenFalse(B), Constant::getAllOnesValue(I.getType()), I.getOperand(0)));
}

/// Whether the driver may take `I` for a sign-extended word that is shifted left by 31.
bool mayShiftSignedWord(const Instruction &I) {
  using namespace PatternMatch;
  if (!I.getType()->isIntegerTy(64))
    return false;
  return match(&I, m_Shl(m_Value(), m_SpecificInt(31))) ||
         match(&I, m_c_Mul(m_Value(), m_SpecificInt(1U << 31))) ||
         (I.getOpcode() == Instruction::Shl && !isa<Constant>(I.getOperand(0)) &&
          !isa<Constant>(I.getOperand(1)) &&
          !computeKnownBits(I.getOperand(0), I.getDataLayout()).isNonNegative());
}

void shiftByWords(Instruction &I) {
  IRBuilder<> B(&I);
  const bool Known = isa<Constant>(I.getOperand(0)) || isa<Constant>(I.getOperand(1));
  Value *Long = I.getOperand(isa<Constant>(I.getOperand(0)) && I.getOpcode() == Instruction::Mul);
  Value *Pair =
      B.CreateInsertElement(Constant::getNullValue(FixedVectorType::get(B.getInt32Ty(), 2)),
                            B.CreateShl(B.CreateTrunc(Long, B.getInt32Ty()), 31), B.getInt32(0));
  Pair = B.CreateInsertElement(Pair, B.CreateTrunc(B.CreateLShr(Long, 1), B.getInt32Ty()),
                               B.getInt32(1));
  Value *Shifted = B.CreateBitCast(Pair, I.getType());
  if (!Known)
    Shifted = B.CreateSelect(B.CreateICmpEQ(I.getOperand(1), B.getInt64(31)), Shifted,
                             B.Insert(I.clone()));
  replaceAndErase(I, Shifted);
}

/// The value whose bits `V` shifts by 8, with any masks on the way, or null.
Value *shiftedByByte(Value *V, unsigned Opcode) {
  using namespace PatternMatch;
  const auto Unmasked = [](Value *Masked) {
    Value *Inner = nullptr;
    while (match(Masked, m_And(m_Value(Inner), m_ConstantInt())))
      Masked = Inner;
    return Masked;
  };
  Value *Shifted = nullptr;
  return match(Unmasked(V), m_BinOp(Opcode, m_Value(Shifted), m_SpecificInt(8))) ? Unmasked(Shifted)
                                                                                 : nullptr;
}

/// Whether the driver may take `I` for a swap of the two bytes of a 16-bit number.
bool maySwapBytes(const Instruction &I) {
  if (!is_contained({Instruction::Or, Instruction::Add, Instruction::Xor}, I.getOpcode()))
    return false;
  return any_of(seq(2U), [&](unsigned Left) {
    const Value *Raised = shiftedByByte(I.getOperand(Left), Instruction::Shl);
    return Raised && Raised == shiftedByByte(I.getOperand(1 - Left), Instruction::LShr);
  });
}

void skipFence(CallInst &Fence) {
  IRBuilder<> B(&Fence);
  buildIf(B, B.CreateIsNull(specConstant(B, VKCC_SPEC_LOOPS_CAPPED, 0)),
          [&] { B.Insert(Fence.clone()); });
  Fence.eraseFromParent();
}

} // namespace

void guardDrivers(Program &P) {
  for (Function *F : P.definitions())
    for (Instruction *I : collect(*F)) {
      if (builtinOf(I) == Builtin::Fence) {
        skipFence(*cast<CallInst>(I));
      } else if (I->getOpcode() == Instruction::FNeg && I->getType()->isDoubleTy()) {
        negateByBits(*I);
      } else if (is_contained({Builtin::Update, Builtin::Exchange}, builtinOf(I))) {
        if (I->getType()->isIntegerTy(64))
          hideDouble(*cast<CallInst>(I));
      } else if (isSmallProduct(*I) || maySwapBytes(*I)) {
        hideOperand(*I);
      } else if (mayShiftSignedWord(*I)) {
        shiftByWords(*I);
      } else if (auto *Extension = dyn_cast<SExtInst>(I)) {
        extendByWords(*Extension);
      } else if (I->isBinaryOp() ||
                 is_contained({Builtin::NativeFma, Builtin::NativeMad, Builtin::NativeDivide},
                              builtinOf(I))) {
        if (I->getType()->isFloatingPointTy() && !I->hasNoSignedZeros())
          hideZeros(*I);
      } else if (auto *Cast = dyn_cast<UIToFPInst>(I);
                 Cast && Cast->getSrcTy()->isIntegerTy(32) && Cast->getDestTy()->isFloatTy()) {
        convertByHalves(*Cast);
      }
    }
}

} // namespace vkcc
