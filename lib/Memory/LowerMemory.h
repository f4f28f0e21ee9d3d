// Removes all pointers.
//
// Requires that every call with a pointer is inlined, that arguments are lowered, and that memory
// is accessed only by loads, stores and atomics of scalars, or as `vectorizeAccesses` makes them.
// Ensures that it is accessed only by the builtins of Access.h, and says in the reflection which
// arguments are read and written. An access that may reach several kinds of memory tests its
// pointer's tag. Refuses pointers loaded from buffers under --pointers=descriptor, emulated 64-bit
// atomics, and variables that are too large.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void lowerMemory(Program &P);

/// Adds the versions that `lowerMemory` gives 64-bit indices.
void addWideVersions(Program &P);

} // namespace vkcc
