// Replaces a compare-and-swap loop by the one atomic operation that it spells out.
//
//     do { assumed = old; old = atomicCAS(p, assumed, assumed + x); } while (old != assumed);
//
// Programs written for old GPUs add doubles and 64-bit integers so, and under contention the loop
// takes time that grows with the square of the threads. A sum of floats stays a loop, since a
// device's atomic addition may flush the denormals that the loop keeps.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void replaceAtomicLoops(Program &P);

} // namespace vkcc
