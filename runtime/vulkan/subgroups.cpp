#include "vulkan/subgroups.hpp"

namespace vkcc::rt {
namespace {

bool can_require(const Context &context, std::uint32_t lanes) {
  const auto &control = context.size_control;
  return has_several_subgroup_sizes(context) &&
         (control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) &&
         lanes >= control.minSubgroupSize && lanes <= control.maxSubgroupSize;
}

} // namespace

bool has_several_subgroup_sizes(const Context &context) {
  return context.size_control.minSubgroupSize != context.size_control.maxSubgroupSize;
}

std::uint32_t lanes_for_warps(const Context &context) {
  constexpr std::uint32_t warp = 32;
  return can_require(context, warp) ? warp : context.subgroups.subgroupSize;
}

SubgroupRequest request_subgroups(const Context &context, std::uint32_t lanes,
                                  std::uint32_t invocations) {
  const auto &control = context.size_control;
  SubgroupRequest request;
  std::uint32_t widest = context.subgroups.subgroupSize;
  if (lanes == any_lanes && has_several_subgroup_sizes(context)) {
    request.flags = VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    widest = control.maxSubgroupSize;
  } else if (can_require(context, lanes)) {
    if (invocations > std::uint64_t{lanes} * control.maxComputeWorkgroupSubgroups)
      fail(VKCC_ERROR_LIMIT, "a workgroup of ", invocations, " passes the device's limit of ",
           control.maxComputeWorkgroupSubgroups, " subgroups of ", lanes);
    request.required_size = widest = lanes;
  }
  if (context.features.contains("full-subgroups") && invocations % widest == 0)
    request.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  return request;
}

} // namespace vkcc::rt
