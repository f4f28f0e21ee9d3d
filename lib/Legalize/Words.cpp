#include "Legalize/Words.h"

#include "IR/Builtins.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

Value *highProduct(IRBuilderBase &B, Value *X, Value *Y) {
  const DataLayout &Layout = B.GetInsertBlock()->getDataLayout();
  const auto Bits = [&](Value *V) { return computeKnownBits(V, Layout).countMaxActiveBits(); };
  if (Bits(X) + Bits(Y) <= 32)
    return B.getInt32(0);
  if (const APInt *Power = nullptr; match(Y, m_Power2(Power)))
    return Power->isOne() ? B.getInt32(0) : B.CreateLShr(X, 32 - Power->logBase2());
  return callBuiltin(B, Builtin::MulHigh, B.getInt32Ty(), {X, Y});
}

} // namespace

Words addWords(IRBuilderBase &B, const Words &X, const Words &Y) {
  Words Sum;
  Value *Carry = B.getInt32(0);
  for (const auto [Left, Right] : zip(X, Y)) {
    Value *Part = B.CreateAdd(Left, Right);
    Sum.push_back(B.CreateAdd(Part, Carry));
    Value *Wrapped = B.CreateICmpULT(Part, Left);
    Carry = wordOf(B, B.CreateOr(Wrapped, B.CreateICmpULT(Sum.back(), Part)));
  }
  return Sum;
}

Words subtractWords(IRBuilderBase &B, const Words &X, const Words &Y) {
  Words Difference;
  Value *Borrow = B.getInt32(0);
  for (const auto [Left, Right] : zip(X, Y)) {
    Value *Part = B.CreateSub(Left, Right);
    Difference.push_back(B.CreateSub(Part, Borrow));
    Value *Wrapped = B.CreateICmpULT(Left, Right);
    Borrow = wordOf(B, B.CreateOr(Wrapped, B.CreateICmpULT(Part, Borrow)));
  }
  return Difference;
}

Words multiplyWords(IRBuilderBase &B, const Words &X, const Words &Y) {
  const size_t Size = X.size();
  Words Product(Size, B.getInt32(0));
  for (size_t Row = 0; Row != Size; ++Row) {
    Words Low(Size, B.getInt32(0));
    Words High = Low;
    for (size_t At = Row; At != Size; ++At) {
      Low[At] = B.CreateMul(X[At - Row], Y[Row]);
      if (At + 1 != Size)
        High[At + 1] = highProduct(B, X[At - Row], Y[Row]);
    }
    Product = addWords(B, addWords(B, Product, Low), High);
  }
  return Product;
}

Words multiplyWordsIn64Bits(IRBuilderBase &B, const Words &X, const Words &Y) {
  const auto Long = [&](Value *Word) { return B.CreateZExt(Word, B.getInt64Ty()); };
  Words Product(X.size(), B.getInt32(0));
  for (size_t Row = 0; Row != X.size(); ++Row) {
    Value *Carry = B.getInt64(0);
    for (size_t At = Row; At != X.size(); ++At) {
      // A product of words leaves room to add two more.
      Value *Left = Long(X[At - Row]);
      Value *Sum = B.CreateAdd(B.CreateMul(Left, Long(Y[Row])), Carry);
      Sum = B.CreateAdd(Sum, Long(Product[At]));
      Product[At] = B.CreateTrunc(Sum, B.getInt32Ty());
      Carry = B.CreateLShr(Sum, 32);
    }
  }
  return Product;
}

Words shiftWords(IRBuilderBase &B, Instruction::BinaryOps How, Words X, Value *By) {
  if (X.size() == 1)
    return {B.CreateBinOp(How, X.front(), By)};
  // Seen from its other end, a left shift moves the words as a right shift does.
  const bool Left = How == Instruction::Shl;
  const auto Toward = Left ? Instruction::Shl : Instruction::LShr;
  const auto Back = Left ? Instruction::LShr : Instruction::Shl;
  if (Left)
    std::ranges::reverse(X);
  Value *Fill = How == Instruction::AShr ? B.CreateAShr(X.back(), 31) : B.getInt32(0);
  Value *Bits = B.CreateAnd(By, 31);
  for (size_t At = 0; At + 1 != X.size(); ++At) {
    Value *Entering = X[At + 1];
    if (const auto *Known = dyn_cast<ConstantInt>(Bits)) {
      Entering = Known->isZero()
                     ? Bits
                     : B.CreateBinOp(Back, Entering, B.getInt32(32 - Known->getZExtValue()));
    } else {
      Entering = B.CreateBinOp(Back, Entering, B.getInt32(1));
      Entering = B.CreateBinOp(Back, Entering, B.CreateXor(Bits, 31));
    }
    X[At] = B.CreateOr(B.CreateBinOp(Toward, X[At], Bits), Entering);
  }
  X.back() = B.CreateBinOp(How, X.back(), Bits);
  for (size_t Step = 1; Step < X.size(); Step *= 2) {
    Value *Moves = B.CreateIsNotNull(B.CreateAnd(By, 32 * Step));
    for (size_t At = 0; At != X.size(); ++At)
      X[At] = B.CreateSelect(Moves, At + Step < X.size() ? X[At + Step] : Fill, X[At]);
  }
  if (Left)
    std::ranges::reverse(X);
  return X;
}

Value *compareWords(IRBuilderBase &B, CmpInst::Predicate How, const Words &X, const Words &Y) {
  Value *Result = nullptr;
  for (size_t At = 0; At != X.size(); ++At) {
    Value *Here =
        B.CreateICmp(At + 1 == X.size() ? How : ICmpInst::getUnsignedPredicate(How), X[At], Y[At]);
    if (At == 0)
      Result = Here;
    else if (CmpInst::isEquality(How))
      Result = How == CmpInst::ICMP_EQ ? B.CreateAnd(Result, Here) : B.CreateOr(Result, Here);
    else
      Result = B.CreateSelect(B.CreateICmpEQ(X[At], Y[At]), Result, Here);
  }
  return Result;
}

} // namespace vkcc
