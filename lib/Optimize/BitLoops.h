// Replaces a loop that counts the bits of a number by the device's instruction for that.
//
//     for (; x != 0; x &= x - 1) ++ones;
//     for (; x != 0; x >>= 1) ones += x & 1;
//     while (x >>= 1) ++logarithm;
//
// LLVM knows some of these, but only in loops that it has rotated.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void replaceBitLoops(Program &P);

} // namespace vkcc
