// What a device can do, by its own word and by the probes.
#pragma once

#include "exec/probes.hpp"
#include "vulkan/driver_faults.hpp"

namespace vkcc::rt {

/// What a launch needs to know about a device.
struct Abilities {
  std::shared_ptr<Context> context;
  Features features; ///< the context's, less what the probes found broken
  Probes probes;
  DriverFaults faults;
  vkcc_device_info info{};
  /// Whether pipelines get their `statistics`.
  bool measures = false;

  /// Intel's devices share a fixed number of registers among 8, 16 or 32 lanes.
  bool short_of_registers() const {
    return has_several_subgroup_sizes(*context) && context->size_control.minSubgroupSize < 32;
  }
  /// Whether a subgroup holds two warps.
  bool splits_subgroups() const { return probes.warps == 2 || lanes_for_warps(*context) == 64; }
};

/// Leaves out of `info` its two lists and what it says of memory.
Abilities abilities_of(std::shared_ptr<Context> context, const Probes &probes);

} // namespace vkcc::rt
