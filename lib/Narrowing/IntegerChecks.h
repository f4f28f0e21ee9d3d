// Refuses the integer code that needs more than 32 bits whatever its inputs are.
#pragma once

#include "Analysis/Ranges.h"
#include "Narrowing/State.h"

namespace vkcc {

/// Refuses the constants that do not fit, other than the limits of `long`. Removes the tag of the
/// source from what needs no narrowing because it is about addresses or signs.
void checkConstants(Narrowing &N, Function &Kernel);

void checkWidths(Narrowing &N, Function &Kernel, Ranges &Known);

/// Whether the shift `I` is provably by less than 32.
bool isShortShift(Instruction &I, Ranges &Known);

/// Whether `I` is `x >> 63`.
bool isSignTest(const Instruction &I);

void refuseConstant(Narrowing &N, const Instruction &At, const APInt &Value, bool Unsigned);

} // namespace vkcc
