// The one descriptor set through which kernels reach all sampled images of a device, by number.
// docs/textures.md describes it.
#pragma once

#include "vulkan/context.hpp"

#include <vkcc/abi.h>

#include <bitset>

namespace vkcc::rt {

/// Whether the device has all that the feature `samplers` stands for.
bool can_have_image_table(const Context &context);

class ImageTable {
  std::shared_ptr<Context> context_; // first, to be destroyed last

public:
  /// The device's table, which lasts as long as an image or a pipeline holds it.
  static std::shared_ptr<ImageTable> of(const std::shared_ptr<Context> &context);
  explicit ImageTable(std::shared_ptr<Context> context);

  /// Returns the slot. Kernels may be running.
  std::uint32_t add(VkImageView view, std::uint32_t binding);
  /// No kernel may read the slot any more.
  void remove(std::uint32_t slot);

private:
  std::array<Owned<VkSampler, vkDestroySampler>, VKCC_SAMPLER_COUNT> samplers_;

public:
  Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> layout;
  VkDescriptorSet set = VK_NULL_HANDLE;

private:
  void create_layout();

  Owned<VkDescriptorPool, vkDestroyDescriptorPool> pool_;
  std::mutex mutex_;
  std::bitset<VKCC_IMAGE_SLOTS> taken_{1};
};

} // namespace vkcc::rt
