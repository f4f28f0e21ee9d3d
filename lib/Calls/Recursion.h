// Turns recursion into loops over an explicit stack.
//
// Each function by which a group of mutually recursive functions is entered gets a machine: one
// function that holds every body of the group once. A call stores its arguments and where to
// return, and jumps. The local variables, and the values that live across a call, become arrays
// with one element for each depth. Passing `Options::MaxRecursion` is a run-time failure.
//
// Requires that all calls are direct. Refuses subgroup operations below a recursive call, because
// lanes at different depths would meet at them.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void lowerRecursion(Program &P);

} // namespace vkcc
