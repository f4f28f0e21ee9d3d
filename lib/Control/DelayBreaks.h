// Makes lanes leave a loop with subgroup operations at its end, and not from within a branch.
//
// When NVIDIA's driver compiles such a break, it may leave the lane registered at the branch's
// point of reconvergence. A later branch that gets the same register then fails to reconverge, and
// a ballot after it misses lanes. So this applies where another subgroup operation may follow.
// Loops within one that lanes leave at different times are left alone. The driver then keeps track
// of the lanes that are together, and waits for them explicitly.
//
//     for (;;) {                        for (;;) {
//       if (a) {                          if (a) {
//         if (b) break;          =>         if (b) leave = true; else ballot();
//         ballot();                       }
//       }                                 if (leave) break;
//     }                                 }
//
// Requires reducible control flow and no switch, and keeps them.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void delayBreaks(Program &P);

} // namespace vkcc
