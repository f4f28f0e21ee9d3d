// Keeps together the lanes that the source says are together.
//
// The structurizer runs each block once for all lanes that reach it in the same iteration of its
// loops. So all that must survive the optimiser is which loops a block lies in:
//
//   - Each loop gets one latch, and a Join in its header and latch, so that it is not merged with
//     another loop or split in two.
//   - A block such as that of `if (c) { sum(); break; }` lies in the loop in the source, but not in
//     the graph. An edge to the latch, which is never taken, puts it back. So does a block whose
//     way back to the latch the optimiser might remove.
//
// This is done only for loops with subgroup operations or atomics: a lock must be released within
// the loop in which the other lanes wait for it. Requires the blocks in clang's order.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void markConvergence(Program &P);

} // namespace vkcc
