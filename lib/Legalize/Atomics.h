// Brings vkcc's atomics and those of C++ into one form: relaxed LLVM atomics on integers, between
// Fence builtins where an ordering was asked for. A floating-point addition stays one if the mode
// has native float atomics; other floating-point operations become compare-and-swap loops.
// Refuses atomics on more than 8 bytes.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void lowerAtomics(Program &P);

/// Moves the atomic additions of floats that `lowerAtomics` left to a version of their own. In the
/// kernel itself they become compare-and-swap loops, so it runs on a device that lacks them.
void addFloatAtomicVersions(Program &P);

} // namespace vkcc
