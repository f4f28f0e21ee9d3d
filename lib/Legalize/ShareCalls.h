// Keeps code small once the driver has inlined every call, as drivers do. An emulated `pow` makes
// 80 calls of soft arithmetic; a few of those take minutes to compile, and crash SwiftShader.
//
// In a function that would be large, a block with many calls becomes a loop with one call of each
// callee. An iteration runs the code up to the next call, and then that call:
//
//     x = f(a);               for (step = 0;; ++step) {
//     y = f(x + 1);     =>      if (step == 0) arg = a; else if (step == 1) arg = r + 1; else
//     break;
//                               r = f(arg);
//                             }
//
// All lanes in the block take the same steps, so they stay together.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void shareCalls(Program &P);

} // namespace vkcc
