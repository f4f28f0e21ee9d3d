#include "exec/abilities.hpp"

#include <algorithm>

namespace vkcc::rt {

Abilities abilities_of(std::shared_ptr<Context> context, const Probes &probes) {
  const Context &vulkan = *context;
  const VkPhysicalDeviceLimits &limits = vulkan.limits();
  Abilities abilities{std::move(context), vulkan.features, probes, DriverFaults(vulkan, probes)};
  Features &features = abilities.features;
  if (!probes.float_atomics)
    disable_feature(features, "float-atomics");
  if (!probes.keeps_denormals)
    features.erase("denormals");
  if (!probes.warps || !probes.lane_order)
    disable_feature(features, "warps");
  for (std::size_t i = 0; i < std::min<std::size_t>(vulkan.matrices.size(), 32); ++i)
    if ((probes.matrix_lanes >> i & 1) != 0 && features.contains("warps"))
      features.insert({"matrix-lanes", vulkan.matrices[i].feature() + "-lanes"});
  if (abilities.splits_subgroups())
    features.erase("whole-warps");
  // A workgroup that has started goes on while others wait for it. Vulkan does not promise that,
  // but CUDA's libraries rely on it, and a CPU driver's threads are the operating system's.
  constexpr std::uint32_t nvidia = 0x10de;
  if (probes.loops_capped || (vulkan.properties.vendorID != nvidia &&
                              vulkan.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU))
    features.erase("forward-progress");
  if (vulkan.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
    features.erase("host-atomics");
  if (limits.timestampPeriod != 1)
    features.erase("timer");

  abilities.info = {
      .name = vulkan.properties.deviceName,
      .driver = vulkan.driver.c_str(),
      .kind = static_cast<vkcc_device_kind>(vulkan.properties.deviceType),
      .index = vulkan.index,
      .api_version = vulkan.properties.apiVersion,
      .max_workgroup_size =
          std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]),
      .max_groups = {limits.maxComputeWorkGroupCount[0], limits.maxComputeWorkGroupCount[1],
                     limits.maxComputeWorkGroupCount[2]},
      .max_shared_bytes = limits.maxComputeSharedMemorySize,
      .max_bindings = std::min({limits.maxPerStageDescriptorStorageBuffers,
                                limits.maxDescriptorSetStorageBuffers, most_bindings}),
      .max_buffer_bytes = vulkan.max_buffer_bytes,
      .max_binding_bytes = std::min<std::uint64_t>(limits.maxStorageBufferRange, INT32_MAX),
      .timestamps = vulkan.timestamp_bits != 0,
      .reported_subgroup_size = vulkan.subgroups.subgroupSize,
      .subgroup_size = probes.subgroup_size,
      .fused_fma32 = probes.fused_fma32 != 0,
      .fused_fma64 = probes.fused_fma64 != 0,
      .exact_rounding = probes.exact_rounding != 0,
      .precise_exp2 = probes.precise_exp2 != 0,
      .float_atomics = probes.float_atomics != 0,
      .loops_capped = probes.loops_capped != 0,
      .exact_conversion = probes.exact_conversion != 0,
      .rounds_to_nearest = probes.rounds_to_nearest != 0,
      .compute_units = vulkan.compute_units,
      .uuid = vulkan.identity.deviceUUID,
      .peers = vulkan.peers.data(),
      .peer_count = static_cast<std::uint32_t>(vulkan.peers.size())};
  return abilities;
}

} // namespace vkcc::rt
