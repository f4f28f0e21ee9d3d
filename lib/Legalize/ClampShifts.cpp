#include "Legalize/ClampShifts.h"

#include "IR/Rewrite.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

/// Whether the two are one value, or the same expression with no write in between.
bool areEqual(const Value *A, const Value *B, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6, MaxDistance = 64;
  const auto *First = dyn_cast<Instruction>(A);
  const auto *Second = dyn_cast<Instruction>(B);
  if (A == B || Depth == MaxDepth || !First || !Second)
    return A == B;
  if (!isa<LoadInst, GetElementPtrInst, CastInst, BinaryOperator>(First) ||
      !First->isSameOperationAs(Second) || First->getParent() != Second->getParent())
    return false;
  if (Second->comesBefore(First))
    std::swap(First, Second);
  unsigned Distance = 0;
  for (const Instruction *Between = First; Between != Second; Between = Between->getNextNode())
    if (Between->mayWriteToMemory() || ++Distance == MaxDistance)
      return false;
  return all_of_zip(First->operand_values(), Second->operand_values(),
                    [&](const Value *X, const Value *Y) { return areEqual(X, Y, Depth + 1); });
}

/// Whether `Rest` is `Width - Count`.
bool isRestOf(Value *Count, Value *Rest, unsigned Width) {
  Value *Taken = nullptr;
  match(Count, m_ZExtOrSExtOrSelf(m_Value(Count)));
  return match(Rest, m_ZExtOrSExtOrSelf(
                         m_Sub(m_SpecificInt(Width), m_ZExtOrSExtOrSelf(m_Value(Taken))))) &&
         areEqual(Count, Taken);
}

/// A rotation by up to the whole width has that meaning already, and is one instruction.
void joinRotation(BinaryOperator &I) {
  Value *X = nullptr, *Y = nullptr, *Left = nullptr, *Right = nullptr;
  if (!match(&I, m_c_Or(m_Shl(m_Value(X), m_Value(Left)), m_LShr(m_Value(Y), m_Value(Right)))) ||
      !areEqual(X, Y))
    return;
  const unsigned Width = I.getType()->getScalarSizeInBits();
  IRBuilder<> B(&I);
  if (isRestOf(Left, Right, Width))
    replaceAndErase(I, B.CreateIntrinsic(I.getType(), Intrinsic::fshl, {X, X, Left}));
  else if (isRestOf(Right, Left, Width))
    replaceAndErase(I, B.CreateIntrinsic(I.getType(), Intrinsic::fshr, {X, X, Right}));
}

void clamp(BinaryOperator &Shift) {
  Value *Count = Shift.getOperand(1);
  const unsigned Width = Shift.getType()->getIntegerBitWidth();
  if (computeKnownBits(Count, Shift.getDataLayout()).getMaxValue().ult(Width))
    return;
  IRBuilder<> B(&Shift);
  Constant *Most = ConstantInt::get(Shift.getType(), Width - 1);
  if (Shift.getOpcode() == Instruction::AShr)
    return Shift.setOperand(1, B.CreateBinaryIntrinsic(Intrinsic::umin, Count, Most));
  Value *Fits = B.CreateICmpULE(Count, Most);
  replaceAndErase(Shift, B.CreateSelect(Fits, B.Insert(Shift.clone()),
                                        Constant::getNullValue(Shift.getType())));
}

} // namespace

void clampShifts(Program &P) {
  if (!P.Opts.Cuda)
    return;
  // Narrowing judges the shifts of 64 bits as they are written.
  const auto Applies = [&](const BinaryOperator *I) {
    return I->getType()->isIntegerTy(32) ||
           (I->getType()->isIntegerTy(64) && P.Opts.Mode.int64 != abi::Policy::narrow);
  };
  for (Function *F : P.definitions()) {
    promoteLocals(*F);
    for (BinaryOperator *I : collect<BinaryOperator>(*F))
      if (Applies(I))
        joinRotation(*I);
    for (BinaryOperator *I : collect<BinaryOperator>(*F))
      if (Applies(I) && I->isShift())
        clamp(*I);
  }
}

} // namespace vkcc
