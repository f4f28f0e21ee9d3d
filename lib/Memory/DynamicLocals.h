// Local variables whose size is known only when the kernel runs: `alloca`, and arrays of variable
// length.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Takes them from one local array, as from a stack. An invocation that needs more than the array
/// holds fails. Ensures that every alloca is static.
void lowerDynamicLocals(Program &P);

} // namespace vkcc
