// --float64=narrow and --int64=narrow: 64-bit numbers take 32 bits, in values and in memory.
//
// Requires the marks of Marks.h, kernels with their calls inlined, and no optimisation beyond
// simplifying instructions: the optimiser would invent 64-bit idioms, and forget types.
// Ensures that no mark and no narrowed double is left, and that the reflection has the stored
// layout. Some 64-bit integer arithmetic may be left, to be emulated.
// Refuses code that depends on the width. docs/narrowing.md has the list.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void narrow(Program &P);

/// -Wdouble-literal. Requires the front end's IR, in which variables still are in memory.
void warnOfDoubleLiterals(Program &P);

} // namespace vkcc
