// --check=race and --check=uninitialized: tells the routines of Device/Watch.cpp of every access to
// shared memory, and of every barrier and fence.
//
// Requires lowered atomics, and that the optimiser has not run: it would merge accesses, and read
// ahead of conditions.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void checkShared(Program &P);

} // namespace vkcc
