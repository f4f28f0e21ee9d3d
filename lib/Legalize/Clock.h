// The device's clock, which CUDA's `clock` and `clock64` read.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Replaces the builtin Clock by ClockWords, which needs no 64-bit integers.
void lowerClock(Program &P);

} // namespace vkcc
