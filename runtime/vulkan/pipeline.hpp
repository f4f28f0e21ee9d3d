// A compute pipeline for one kernel and one set of specialization constants.
#pragma once

#include "support/disk_cache.hpp"
#include "vulkan/image_table.hpp"
#include "vulkan/subgroups.hpp"

#include <span>

namespace vkcc::rt {

/// Pairs of id and value.
using Constants = std::vector<std::array<std::uint32_t, 2>>;

struct PipelineSource {
  std::vector<std::uint32_t> words;
  std::string name;
  std::string entry;
  std::vector<std::uint32_t> bindings;
  Constants constants;
  SubgroupRequest subgroups{};
  /// The kernel has the table of images instead of bindings.
  bool samples = false;
  /// Whether to have the driver keep `Pipeline::statistics`.
  bool measured = false;
};

/// What a driver tells of a pipeline's code; 0 for what it does not.
struct CodeStatistics {
  std::uint64_t instructions = 0;
  std::uint64_t spills = 0;
  std::uint64_t lanes = 0;
  std::string all; ///< in the driver's own words
};

class Pipeline {
  std::shared_ptr<Context> context_; // first, to be destroyed last

public:
  Pipeline(std::shared_ptr<Context> context, const DiskCache &cache, const PipelineSource &source);

  CodeStatistics statistics; ///< only if it was `measured`
  std::string name;
  std::shared_ptr<ImageTable> images; ///< null unless the kernel samples
  Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set_layout;
  Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout;
  Owned<VkPipeline, vkDestroyPipeline> handle;

private:
  void create_layout(const std::vector<std::uint32_t> &bindings);
  void read_statistics();
};

} // namespace vkcc::rt
