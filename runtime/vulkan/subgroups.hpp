// What a pipeline asks of its subgroups. AMD's and Intel's drivers have several sizes.
#pragma once

#include "vulkan/context.hpp"

namespace vkcc::rt {

/// For a kernel that works with subgroups of any size.
constexpr std::uint32_t any_lanes = 0;

/// The default asks nothing, which suits a kernel without subgroups.
struct SubgroupRequest {
  std::uint32_t required_size = 0;
  VkPipelineShaderStageCreateFlags flags = 0;

  /// Whether no subgroup lacks a lane.
  bool full() const {
    return (flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT) != 0;
  }
};

bool has_several_subgroup_sizes(const Context &context);

/// The size for a kernel with CUDA's warps: 32 if it can be had, or else the reported one.
std::uint32_t lanes_for_warps(const Context &context);

/// `lanes` is the reported size, `lanes_for_warps` or `any_lanes`.
SubgroupRequest request_subgroups(const Context &context, std::uint32_t lanes,
                                  std::uint32_t invocations);

} // namespace vkcc::rt
