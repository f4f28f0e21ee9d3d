// Lets pointer arithmetic lead from one variable to another, as in `(char *)this + offset` where
// the offset is the distance to some other object.
//
// C++ leaves that undefined, but self-relative pointers rely on it and it works in CUDA. Both
// LLVM's alias analysis and `Origins` take an offset to stay within its object. So in a kernel that
// subtracts the addresses of two different objects, each offset that is not a constant is added as
// an integer instead.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Requires kernels with their calls inlined, before the optimiser.
void allowRelativePointers(Program &P);

/// InstCombine turns a sum of an address and an integer back into an offset, if the pointer is only
/// compared or converted. This undoes that, in the kernels that made pointers from integers.
void restoreIntegerAddresses(Program &P);

} // namespace vkcc
