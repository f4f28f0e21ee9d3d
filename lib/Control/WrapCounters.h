// Lowers the atomic updates that wrap round at a limit, as CUDA's atomicInc and atomicDec do.
//
// No device has them, so each is a compare-and-swap loop, whose cost grows with the square of the
// number of lanes that contend. In a version with `NativeWarps`, lanes that count on the same word
// therefore send one of them to take all their steps at once.
//
// A loop that expects the value that it last saw succeeds at most once in each trip to memory, for
// all its lanes together. So after a failure a lane expects some later value. Any value is right if
// the counter has it.
//
// Requires lowered memory.
#pragma once

#include "IR/Program.h"

namespace vkcc {

bool hasWrappingCounters(const Function &Kernel);

void lowerWrappingCounters(Program &P);

} // namespace vkcc
