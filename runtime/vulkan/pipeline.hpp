// A compute pipeline for one kernel and one set of specialization constants.
#pragma once

#include "support/disk_cache.hpp"
#include "vulkan/image_table.hpp"

#include <span>

namespace vkcc::rt {

/// Pairs of id and value.
using Constants = std::vector<std::array<std::uint32_t, 2>>;

struct PipelineSource {
  std::span<const std::uint32_t> words;
  std::string name;
  std::string entry;
  std::vector<std::uint32_t> bindings;
  Constants constants;
  /// The workgroup's size, for a kernel that must run with the subgroup size that it sees.
  std::uint32_t subgroup_invocations = 0;
  /// The kernel has the table of images instead of bindings.
  bool samples = false;
};

class Pipeline {
  std::shared_ptr<Context> context_; // first, to be destroyed last

public:
  Pipeline(std::shared_ptr<Context> context, const DiskCache &cache, const PipelineSource &source);

  std::string name;
  std::shared_ptr<ImageTable> images; ///< null unless the kernel samples
  Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set_layout;
  Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout;
  Owned<VkPipeline, vkDestroyPipeline> handle;

private:
  void create_layout(const std::vector<std::uint32_t> &bindings);
};

} // namespace vkcc::rt
