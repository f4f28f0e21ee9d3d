// Inlines every call of a defined function into the kernels.
//
// Requires that all calls are direct and none is recursive. Ensures that only kernels are defined,
// and that they hold no code behind a condition that is plainly false. Refuses a kernel that would
// pass the limit on size, before it does any work.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Turns variables into values and drops dead code, but leaves every type and width as written.
void tidyFunctions(Program &P);

void inlineCalls(Program &P);

} // namespace vkcc
