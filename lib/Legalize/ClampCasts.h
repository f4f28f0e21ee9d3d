// Gives CUDA's meaning to conversions from floating point to integers.
//
// A value out of range becomes the nearest limit. NaN becomes 0 if both types have 32 bits or
// fewer, and otherwise only the top bit is set. A type smaller than `int` takes the low bits of the
// `int` or `unsigned` result, as nvcc's code does.
//
// Requires the front end's IR, where such a cast is a saturating intrinsic. Ensures that none is
// left.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Leaves those from float to 32 bits as LLVM's saturating casts, which mean the same.
void clampCasts(Program &P);

/// Expands those, with a way round the comparisons for a device whose own casts clamp.
void expandClampedCasts(Program &P);

} // namespace vkcc
