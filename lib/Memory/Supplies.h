// The memory that the runtime supplies to a kernel: the heap, the counters of a grid-wide barrier,
// scratch space for local variables, and more. Each arrives through one more pointer parameter.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Replaces the builtin Supplied by a new parameter, which all versions of the kernel get. Requires
/// that the arguments are laid out, and not yet lowered.
void addSuppliedParameters(Program &P);

/// Appends one such parameter, and returns the slot of its pointer.
size_t addSuppliedParameter(Program &P, abi::Kernel &Info, abi::Supply Which);

} // namespace vkcc
