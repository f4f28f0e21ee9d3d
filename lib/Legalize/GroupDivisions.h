// Gives the exact divisions and square roots of a block one rare path instead of one each.
//
//     q = quick(a / b);  r = quick((q + c) / d);
//     if (!both are sure) {
//       q = a / b;  r = (q + c) / d;
//     }
//
// The common path is then straight and short, so its operations overlap and it fits the cache of
// instructions. An explicit fma of floats has a rare path too, and a group tests each of its values
// only once.
//
// Requires that the library is linked. Its new calls must be linked in turn.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void groupDivisions(Program &P);

} // namespace vkcc
