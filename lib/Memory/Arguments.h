// Puts a kernel's parameters into its argument block; docs/abi.md gives the layout.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Places every parameter in its kernel's argument block, and lists the pointers there.
/// Requires the stored sizes in the reflection to be final.
void layOutArguments(Program &P);

/// Replaces the plain loads of pointer arguments by the builtin, which says which slot each is.
void exposePointerArguments(Program &P);

/// Replaces the variables of Space::Parameter by reads of the argument block. A parameter that is
/// indexed at run time is first copied to private memory, unless it lies in a buffer anyway.
/// Requires that no load is of a vector or an aggregate.
void lowerArguments(Program &P);

} // namespace vkcc
