// Puts the device's own instructions in the place of the routines that compute the same in
// software.
#pragma once

#include "module/spirv.hpp"

namespace vkcc::rt {

/// What the device computes with the same results.
struct NativeRoutines {
  bool halves = false; ///< their conversions, sums and products
  bool half_fma = false;
  bool dot_products = false; ///< of bytes
};

/// `words` has one entry point.
Words with_native_routines(const Words &words, const NativeRoutines &has);

} // namespace vkcc::rt
