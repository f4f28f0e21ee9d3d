// Arithmetic on integers that are held in several 32-bit words, the lowest first. Both operands of
// an operation have as many words as its result, which wraps around.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

using Words = SmallVector<Value *, 2>;

Words addWords(IRBuilderBase &B, const Words &X, const Words &Y);
Words subtractWords(IRBuilderBase &B, const Words &X, const Words &Y);
Words multiplyWords(IRBuilderBase &B, const Words &X, const Words &Y);
/// The same with 64-bit integers, which carry for free.
Words multiplyWordsIn64Bits(IRBuilderBase &B, const Words &X, const Words &Y);
/// `By` is a word, and less than the number of bits.
Words shiftWords(IRBuilderBase &B, Instruction::BinaryOps How, Words X, Value *By);
Value *compareWords(IRBuilderBase &B, CmpInst::Predicate How, const Words &X, const Words &Y);

/// 1 or 0.
inline Value *wordOf(IRBuilderBase &B, Value *Condition) {
  return B.CreateSelect(Condition, B.getInt32(1), B.getInt32(0));
}

} // namespace vkcc
