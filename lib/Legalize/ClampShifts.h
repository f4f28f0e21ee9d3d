// Gives CUDA's meaning to a shift by a number's width or more: every bit is shifted out.
//
// C++ leaves it undefined, and drivers take the count modulo the width. CUDA programs rely on it,
// as in `(1U << lanes) - 1`. The optimiser drops the test where it knows that the count is small.
//
// Requires that nothing has folded shifts yet.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void clampShifts(Program &P);

} // namespace vkcc
