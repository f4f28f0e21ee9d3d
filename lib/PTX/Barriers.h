// `mbarrier`, on 32-bit atomics, which every device has.
//
// The first word of a barrier holds all that changes within a phase, so one atomic addition both
// makes a change and shows whether it was the last. The second word is the count of a new phase.
//
//   31              12    11     10          0
//   | bytes awaited    | phase | arrivals due |
//
// A token is the first word as an arrival found it.
#pragma once

#include "PTX/Machine.h"

namespace vkcc::ptx {

/// Counts an arrival at the barrier `At`, and returns its token.
Value *arrive(Machine &M, Value *At, Value *Count, Value *AwaitedBytes);

/// Tells the barrier that a copy of `Bytes` has ended.
void completeCopy(Machine &M, Value *At, Value *Bytes);

} // namespace vkcc::ptx
