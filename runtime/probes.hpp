// Tiny kernels that find out what a driver really does.
#pragma once

#include "queue.hpp"

namespace vkcc::rt {

/// The defaults are the safe answers, which a probe that cannot run leaves in place.
struct Probes {
  std::uint32_t fused_fma32 = 0;
  std::uint32_t fused_fma64 = 0;
  std::uint32_t exact_rounding = 0;
  std::uint32_t exact_conversion = 0; ///< from unsigned to float
  std::uint32_t precise_exp2 = 0;
  std::uint32_t float_atomics = 0;
  std::uint32_t subgroup_size = 0; ///< how many lanes really run together
  std::uint32_t warps = 0;         ///< a subgroup is one or two of CUDA's warps
  std::uint32_t loops_capped = 1;
  std::uint32_t keeps_denormals = 0;     ///< of float, when it is asked to
  std::uint32_t fma_keeps_denormals = 0; ///< as well, if `keeps_denormals`
  std::uint32_t rounds_to_nearest = 1;   ///< only a probe that shows otherwise makes it 0
  /// The driver is known to be one of the lavapipe releases with a cap on loops. No override and no
  /// safe answer sets this, since the workaround for those drops fences.
  bool old_lavapipe = false;
};

/// From the settings' overrides, else the cache, else the device.
Probes probe(Allocator &allocator, Queue &queue, const Settings &settings);

} // namespace vkcc::rt
