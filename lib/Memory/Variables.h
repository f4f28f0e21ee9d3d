// Device variables and specialization constants, which the front end leaves as declarations.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Gives each kernel one more parameter for each variable that it uses: a pointer to it, or a copy.
/// Specialization constants and `threadIdx` and its kin become builtins, and tables of such
/// addresses become local variables. Requires kernels with their calls inlined. Refuses a write to
/// a constant.
void bindVariables(Program &P);

/// Tells the optimiser that variables may be read early, and that constants never change.
/// Requires the stored layout.
void describeVariables(Program &P);

} // namespace vkcc
