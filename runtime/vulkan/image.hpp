// An image that the device's samplers can filter, with its memory and its slot in the table.
#pragma once

#include "vulkan/image_table.hpp"

namespace vkcc::rt {

class SampledImage {
  std::shared_ptr<ImageTable> table_; // first, since it keeps the device
  Owned<VkDeviceMemory, vkFreeMemory> memory_;

public:
  /// Its layout is still undefined. Fails if the device cannot filter such an image.
  SampledImage(const std::shared_ptr<Context> &context, const vkcc_image_options &wanted);
  ~SampledImage();

  /// The copy of `region` from the start of a buffer, and how many bytes of that it spans. Refuses
  /// a region that is not inside the image.
  std::pair<VkBufferImageCopy, std::uint64_t> copy_of(const vkcc_image_region &region) const;
  VkImageSubresourceRange whole() const;
  std::uint32_t texel_bytes() const { return options.channels * options.bits / 8; }

  const vkcc_image_options options;
  Owned<VkImage, vkDestroyImage> handle;
  std::uint32_t slot = 0;

private:
  Owned<VkImageView, vkDestroyImageView> view_;
};

} // namespace vkcc::rt
