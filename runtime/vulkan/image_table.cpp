#include "vulkan/image_table.hpp"

#include <algorithm>

namespace vkcc::rt {
namespace {

constexpr std::string_view making_table = "creating the table of images";
constexpr std::uint32_t all_slots = 2 * VKCC_IMAGE_SLOTS;

VkSamplerCreateInfo describe_sampler(std::uint32_t number) {
  // In the order of VKCC_EDGE_.
  constexpr std::array edges{VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_REPEAT,
                             VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = VK_FILTER_LINEAR,
          .minFilter = VK_FILTER_LINEAR,
          .mipmapMode = VK_SAMPLER_MIPMAP_MODE_NEAREST,
          .addressModeU = edges[number % 3],
          .addressModeV = edges[number / 3 % 3],
          .addressModeW = edges[number / 9],
          .maxLod = VK_LOD_CLAMP_NONE,
          .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK};
}

} // namespace

bool can_have_image_table(const Context &context) {
  for (const char *part : {"samplers", "samplers-dynamic", "samplers-late-updates",
                           "samplers-pending-updates", "samplers-partial"})
    if (!context.features.contains(part))
      return false;
  VkPhysicalDeviceDescriptorIndexingProperties limits{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_PROPERTIES};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
  vkGetPhysicalDeviceProperties2(context.vulkan.physical_device, &all);
  // Kernels that have no addresses have no version with samplers. Weights need 8 bits.
  return context.features.contains("addresses") && context.limits().subTexelPrecisionBits >= 8 &&
         std::min(limits.maxPerStageDescriptorUpdateAfterBindSamplers,
                  limits.maxDescriptorSetUpdateAfterBindSamplers) >= VKCC_SAMPLER_COUNT &&
         std::min({limits.maxPerStageDescriptorUpdateAfterBindSampledImages,
                   limits.maxDescriptorSetUpdateAfterBindSampledImages,
                   limits.maxPerStageUpdateAfterBindResources,
                   limits.maxUpdateAfterBindDescriptorsInAllPools}) >=
             all_slots + VKCC_SAMPLER_COUNT;
}

std::shared_ptr<ImageTable> ImageTable::of(const std::shared_ptr<Context> &context) {
  const std::scoped_lock lock(context->image_table_mutex);
  std::shared_ptr<ImageTable> table = context->image_table.lock();
  if (!table)
    context->image_table = table = std::make_shared<ImageTable>(context);
  return table;
}

ImageTable::ImageTable(std::shared_ptr<Context> context) : context_(std::move(context)) {
  VkDevice device = context_->vulkan.device;
  create_layout();
  const std::array sizes{VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_SAMPLER, VKCC_SAMPLER_COUNT},
                         VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, all_slots}};
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                        .maxSets = 1,
                                        .poolSizeCount = sizes.size(),
                                        .pPoolSizes = sizes.data()};
  pool_.create(making_table, vkCreateDescriptorPool, device, &pool);
  const VkDescriptorSetAllocateInfo one{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool_,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = layout.address()};
  check(vkAllocateDescriptorSets(device, &one, &set), making_table);
}

void ImageTable::create_layout() {
  VkDevice device = context_->vulkan.device;
  std::array<VkSampler, VKCC_SAMPLER_COUNT> samplers{};
  for (std::uint32_t i = 0; i < samplers.size(); ++i) {
    const VkSamplerCreateInfo info = describe_sampler(i);
    samplers_[i].create(making_table, vkCreateSampler, device, &info);
    samplers[i] = samplers_[i];
  }
  constexpr VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT;
  const std::array<VkDescriptorSetLayoutBinding, 3> bindings{
      {{VKCC_BINDING_SAMPLERS, VK_DESCRIPTOR_TYPE_SAMPLER, samplers.size(), stage, samplers.data()},
       {VKCC_BINDING_LAYERS, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VKCC_IMAGE_SLOTS, stage},
       {VKCC_BINDING_VOLUMES, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VKCC_IMAGE_SLOTS, stage}}};
  constexpr VkDescriptorBindingFlags changing =
      VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT | VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
      VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT;
  const std::array<VkDescriptorBindingFlags, 3> flags{0, changing, changing};
  const VkDescriptorSetLayoutBindingFlagsCreateInfo each{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .bindingCount = flags.size(),
      .pBindingFlags = flags.data()};
  const VkDescriptorSetLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .pNext = &each,
      .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
      .bindingCount = bindings.size(),
      .pBindings = bindings.data()};
  layout.create(making_table, vkCreateDescriptorSetLayout, device, &info);
}

std::uint32_t ImageTable::add(VkImageView view, std::uint32_t binding) {
  const std::scoped_lock lock(mutex_);
  if (taken_.all())
    fail(VKCC_ERROR_LIMIT, "a device has at most ", VKCC_IMAGE_SLOTS - 1, " sampled images");
  std::uint32_t slot = 0;
  while (taken_[slot])
    ++slot;
  taken_[slot] = true;
  const VkDescriptorImageInfo image{.imageView = view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  const VkWriteDescriptorSet update{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                    .dstSet = set,
                                    .dstBinding = binding,
                                    .dstArrayElement = slot,
                                    .descriptorCount = 1,
                                    .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                    .pImageInfo = &image};
  vkUpdateDescriptorSets(context_->vulkan.device, 1, &update, 0, nullptr);
  return slot;
}

void ImageTable::remove(std::uint32_t slot) {
  const std::scoped_lock lock(mutex_);
  taken_[slot] = false;
}

} // namespace vkcc::rt
