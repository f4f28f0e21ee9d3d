// Removes function pointers and pointers to virtual tables.
//
// A function's address becomes a small number, and a call through a pointer a chain of tests over
// the functions that could be meant. All virtual tables become one constant, and an object holds
// its offset in that. Both numbers mean the same in every kernel of the module, so one kernel can
// construct objects in a buffer for another to use.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void lowerFunctionPointers(Program &P);

} // namespace vkcc
