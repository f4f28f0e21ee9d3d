// Keeps in a register an element of a buffer that every iteration of a loop stores to:
//
//     for (k = 0; k < n; ++k)           if (0 < n) sum = *c;
//       *c += a[k];               =>    for (k = 0; k < n; ++k) sum += a[k];
//                                       if (0 < n) *c = sum;
//
// LLVM does this only for loops that test at their end, which ours do not.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void promoteInLoops(Program &P);

} // namespace vkcc
