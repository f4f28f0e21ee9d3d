// Refuses what a device cannot do: allocation, calls of functions that are not defined, variables
// of the host, arrays of run-time size, and floating-point types wider than double.
//
// Requires that calls are inlined, so that only code that a kernel reaches is judged.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void checkSubset(Program &P);

} // namespace vkcc
