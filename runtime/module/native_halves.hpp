// Puts the device's own instructions for half in the place of the routines that compute them in
// software. Only for a device whose probes show that the results are the same.
#pragma once

#include "module/spirv.hpp"

namespace vkcc::rt {

/// `words` has one entry point. The routine for fma stays unless `fused`.
Words with_native_halves(const Words &words, bool fused);

} // namespace vkcc::rt
