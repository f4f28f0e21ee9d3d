// What the probes found out about a driver.
#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace vkcc::rt {

/// The defaults are the safe answers, which a probe that cannot run leaves in place.
struct Probes {
  std::uint32_t fused_fma32 = 0;
  std::uint32_t fused_fma64 = 0;
  std::uint32_t exact_halves = 0; ///< their conversions, sums and products
  std::uint32_t fused_fma16 = 0;
  /// A bit for each of `Context::matrices` whose elements the lanes hold as in PTX's `mma`.
  std::uint32_t matrix_lanes = 0;
  std::uint32_t exact_rounding = 0;
  std::uint32_t exact_conversion = 0; ///< from unsigned to float
  std::uint32_t casts_clamp = 0;      ///< from float to 32-bit integers, with 0 for a NaN
  std::uint32_t precise_exp2 = 0;
  std::uint32_t float_atomics = 0;
  std::uint32_t subgroup_size = 0; ///< how many lanes really run together
  std::uint32_t warps = 0;         ///< how many of CUDA's warps a subgroup holds, up to two
  std::uint32_t lane_order = 0; ///< subgroups hold consecutive invocations, if one is partial too
  std::uint32_t wide_addresses = 0; ///< are faster to compute with 64-bit integers
  std::uint32_t copy_kernels = 0;   ///< are faster than Vulkan's commands for copies
  std::uint32_t loops_capped = 1;
  std::uint32_t keeps_denormals = 0;     ///< of float, when it is asked to
  std::uint32_t fma_keeps_denormals = 0; ///< as well, if `keeps_denormals`
  std::uint32_t rounds_to_nearest = 1;   ///< only a probe that shows otherwise makes it 0
  /// A run of the loop-cap probe showed the cap. No override and no safe answer sets this.
  bool saw_loop_cap = false;
  /// The names of the driver faults whose workarounds the settings switch off.
  std::set<std::string, std::less<>> ignored_faults;
};

} // namespace vkcc::rt
