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

void hideWidth(Instruction &Product) {
  IRBuilder<> B(&Product);
  Value *Groups = callBuiltin(B, Builtin::DispatchSize, B.getInt32Ty(), {B.getInt32(0)});
  Product.setOperand(0, B.CreateSelect(B.CreateICmpEQ(Groups, B.getInt32(-1)), B.getInt32(-1),
                                       Product.getOperand(0)));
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
      } else if (isSmallProduct(*I)) {
        hideWidth(*I);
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
