// The device's clocks, which CUDA's `clock`, `clock64` and `%globaltimer` read.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Replaces the builtins Clock and Timer by ClockWords, which needs no 64-bit integers.
void lowerClock(Program &P);

} // namespace vkcc
