// Finds the loops in which a CUDA kernel may wait for another block: those that only read, and
// poll an address in a buffer that stays the same.
//
// The reflection then says so, and the runtime starts blocks in order where a device might not let
// the awaited one run. So that nothing hangs, such a loop fails once another invocation has failed,
// and if it goes on while its block is the only one that runs.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Requires pointers, and that accesses are merged.
void describeWaits(Program &P);

} // namespace vkcc
