// Finds the accesses to a buffer that lie at fixed distances from each other.
//
// A driver cannot put such a distance into the instruction, since the sum of 32-bit indices might
// wrap. Here it is known not to. So the index of each such access becomes a builtin Neighbour of
// one index that they share, and the runtime may have that address computed once, in 64 bits. A
// distance is fixed if it is a constant, or will be one when the pipeline is built.
//
// Requires lowered memory.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void markNeighbours(Program &P);

} // namespace vkcc
