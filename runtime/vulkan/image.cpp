#include "vulkan/image.hpp"

#include "vulkan/memory_types.hpp"

#include <algorithm>
#include <bit>

namespace vkcc::rt {
namespace {

constexpr std::string_view making_image = "creating an image";
constexpr VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

struct Formats {
  vkcc_channel_kind kind;
  std::uint32_t bits;
  std::array<VkFormat, 3> by_channels; ///< 1, 2 and 4
};

#define VKCC_FORMATS(kind, n, suffix)                                                              \
  Formats {                                                                                        \
    kind, n, {                                                                                     \
      VK_FORMAT_R##n##_##suffix, VK_FORMAT_R##n##G##n##_##suffix,                                  \
          VK_FORMAT_R##n##G##n##B##n##A##n##_##suffix                                              \
    }                                                                                              \
  }
constexpr std::array formats{
    VKCC_FORMATS(VKCC_CHANNEL_UNORM, 8, UNORM),  VKCC_FORMATS(VKCC_CHANNEL_UNORM, 16, UNORM),
    VKCC_FORMATS(VKCC_CHANNEL_SNORM, 8, SNORM),  VKCC_FORMATS(VKCC_CHANNEL_SNORM, 16, SNORM),
    VKCC_FORMATS(VKCC_CHANNEL_SRGB, 8, SRGB),    VKCC_FORMATS(VKCC_CHANNEL_FLOAT, 16, SFLOAT),
    VKCC_FORMATS(VKCC_CHANNEL_FLOAT, 32, SFLOAT)};

VkFormat format_of(const vkcc_image_options &options) {
  for (const Formats &row : formats)
    if (row.kind == options.kind && row.bits == options.bits && options.channels <= 4 &&
        std::has_single_bit(options.channels))
      return row.by_channels[options.channels / 2];
  refuse("an image has 1, 2 or 4 channels: normalized of 8 or 16 bits, sRGB of 8, or floats of 16 "
         "or 32");
}

VkImageCreateInfo describe(const vkcc_image_options &options) {
  const auto [width, height, slices] = options.size;
  const std::uint32_t depth = options.is_volume != 0 ? slices : 1;
  if (std::min({width, height, slices, options.levels}) == 0 ||
      options.levels > static_cast<std::uint32_t>(std::bit_width(std::max({width, height, depth}))))
    refuse("an image's size is zero, or it has more levels than halving its size gives");
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
          .imageType = options.is_volume != 0 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
          .format = format_of(options),
          .extent = {width, height, depth},
          .mipLevels = options.levels,
          .arrayLayers = slices / depth,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .tiling = VK_IMAGE_TILING_OPTIMAL,
          .usage = usage};
}

void require_support(const Context &context, const VkImageCreateInfo &info) {
  constexpr VkFormatFeatureFlags needed =
      VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
  VkPhysicalDevice device = context.vulkan.physical_device;
  VkFormatProperties format{};
  vkGetPhysicalDeviceFormatProperties(device, info.format, &format);
  VkImageFormatProperties most{};
  if (!context.features.contains("samplers") || (format.optimalTilingFeatures & needed) != needed ||
      vkGetPhysicalDeviceImageFormatProperties(device, info.format, info.imageType, info.tiling,
                                               usage, 0, &most) != VK_SUCCESS)
    fail(VKCC_ERROR_UNSUPPORTED, context.properties.deviceName, " has no samplers for this format");
  if (info.extent.width > most.maxExtent.width || info.extent.height > most.maxExtent.height ||
      info.extent.depth > most.maxExtent.depth || info.mipLevels > most.maxMipLevels ||
      info.arrayLayers > most.maxArrayLayers)
    fail(VKCC_ERROR_LIMIT, "the image is larger than ", context.properties.deviceName, " allows");
}

} // namespace

SampledImage::SampledImage(const std::shared_ptr<Context> &context,
                           const vkcc_image_options &wanted)
    : options(wanted) {
  VkDevice device = context->vulkan.device;
  const VkImageCreateInfo info = describe(options);
  require_support(*context, info);
  table_ = ImageTable::of(context);
  handle.create(making_image, vkCreateImage, device, &info);

  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device, handle, &needs);
  if (needs.size > context->max_buffer_bytes)
    fail(VKCC_ERROR_LIMIT, "the image is larger than an allocation can be");
  const VkMemoryDedicatedAllocateInfo only{
      .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .image = handle};
  const VkMemoryAllocateInfo memory{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &only, needs.size,
                                    image_memory_type(*context, needs.memoryTypeBits)};
  memory_.create(making_image, vkAllocateMemory, device, &memory);
  check(vkBindImageMemory(device, handle, memory_, 0), making_image);

  const bool is_volume = options.is_volume != 0;
  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = handle,
                                   .viewType = is_volume ? VK_IMAGE_VIEW_TYPE_3D
                                                         : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                   .format = info.format,
                                   .subresourceRange = whole()};
  view_.create(making_image, vkCreateImageView, device, &view);
  slot = table_->add(view_, is_volume ? VKCC_BINDING_VOLUMES : VKCC_BINDING_LAYERS);
}

SampledImage::~SampledImage() { table_->remove(slot); }

VkImageSubresourceRange SampledImage::whole() const {
  return {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

std::pair<VkBufferImageCopy, std::uint64_t>
SampledImage::copy_of(const vkcc_image_region &region) const {
  const bool is_volume = options.is_volume != 0;
  if (region.level >= options.levels)
    refuse("the image has no level ", region.level);
  for (int axis = 0; axis < 3; ++axis)
    if (const std::uint32_t size =
            std::max(options.size[axis] >> (axis < 2 || is_volume ? region.level : 0), 1U);
        region.size[axis] == 0 || std::uint64_t{region.first[axis]} + region.size[axis] > size)
      refuse("the region is empty, or passes the image's end on axis ", axis);
  const auto [x, y, slice] = region.first;
  const auto [width, height, slices] = region.size;
  if (region.pitch < width || region.rows < height ||
      std::uint64_t{region.pitch} * region.rows > UINT32_MAX ||
      std::uint64_t{region.pitch} * texel_bytes() > INT32_MAX)
    refuse("the buffer's rows or slices overlap, or are too far apart");
  const VkBufferImageCopy copy{.bufferRowLength = region.pitch,
                               .bufferImageHeight = region.rows,
                               .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, region.level,
                                                    is_volume ? 0 : slice, is_volume ? 1 : slices},
                               .imageOffset = {static_cast<std::int32_t>(x),
                                               static_cast<std::int32_t>(y),
                                               static_cast<std::int32_t>(is_volume ? slice : 0)},
                               .imageExtent = {width, height, is_volume ? slices : 1}};
  const std::uint64_t last_row = std::uint64_t{region.rows} * (slices - 1) + height - 1;
  return {copy, (last_row * region.pitch + width) * texel_bytes()};
}

} // namespace vkcc::rt
