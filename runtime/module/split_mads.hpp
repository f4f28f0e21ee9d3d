// A repair for NVIDIA's driver, whose float Fma flushes denormals even where sums and products keep
// them. If the driver fuses a product and a sum by itself, it keeps them.
#pragma once

#include "module/spirv.hpp"

namespace vkcc::rt {

bool has_mads(const Words &words);

/// Turns each Fma named VKCC_MAD_NAME into a product and a sum. `words` has one entry point.
///
/// With `float_controls2` the driver may fuse the two, and is told that it may take no other
/// liberty with floats; do not add `SignedZeroInfNanPreserve` then. Without, the two stay apart,
/// since allowing contraction would allow reassociation too.
Words with_split_mads(const Words &words, bool float_controls2);

} // namespace vkcc::rt
