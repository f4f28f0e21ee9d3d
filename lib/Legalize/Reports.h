// Run-time failures.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// --check=divide: fails before an integer division by zero, or one that overflows.
void checkDivisions(Program &P);

/// An invocation that fails notes why and returns; at the kernel's exit, the first to have failed
/// writes the report. There a kernel with loops also finds out whether the driver cut them short.
/// Requires that no later pass adds a site or a loop.
void lowerReports(Program &P);

} // namespace vkcc
