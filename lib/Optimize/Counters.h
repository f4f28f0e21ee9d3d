// Gives 64-bit loop counters 32 bits, where the loop's accesses show that they fit.
//
// A loop that moves through memory by a constant step in each iteration ends before it has moved
// 4 GiB, whatever its bound says. Drivers unroll loops on such counters, and not on emulated ones.
// The version for larger buffers is split off first.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void narrowCounters(Program &P);

} // namespace vkcc
