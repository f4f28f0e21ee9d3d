// Finds the integer arguments that a kernel runs faster with if the driver knows their values.
//
// A known divisor becomes a multiplication, a loop with a known count is unrolled, and known
// strides become offsets. This only lists the arguments' words. `argumentWord` reads each from a
// specialization constant where the runtime has set one.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void findFixableArguments(Program &P);

} // namespace vkcc
