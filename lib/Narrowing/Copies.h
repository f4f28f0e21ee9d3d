// Copies, fills and comparisons of memory, whose lengths count host bytes.
#pragma once

#include "Narrowing/State.h"

namespace vkcc {

struct BulkOperand {
  Position At; ///< null if unknown
  /// The source cast a pointer to narrowed objects, so the other operand may be of any type.
  bool IsView;
};

/// The number of pointers that `I` starts with if it is such an operation, or zero.
unsigned bulkPointers(const Instruction &I);

void translateBulk(Narrowing &N, CallInst &Call, ArrayRef<BulkOperand> Operands);

/// `Bytes / Size` if that provably leaves no remainder, or null.
Value *exactQuotient(IRBuilderBase &B, Value *Bytes, uint64_t Size);

} // namespace vkcc
