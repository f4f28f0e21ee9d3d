#include "vulkan/memory_types.hpp"

#include <algorithm>

namespace vkcc::rt {
namespace {

constexpr VkMemoryPropertyFlags reachable =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

bool is_discrete(const Context &context) {
  return context.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

/// Any other flag marks memory that needs a feature which we do not enable.
bool has_flags(const Context &context, std::uint32_t type, VkMemoryPropertyFlags flags) {
  const VkMemoryPropertyFlags own = context.memory.memoryTypes[type].propertyFlags;
  return (~own & flags) == 0 && (own & ~(local | reachable | cached)) == 0;
}

std::uint64_t largest_heap(const Context &context, VkMemoryPropertyFlags flags) {
  std::uint64_t largest = 0;
  for (std::uint32_t type = 0; type < context.memory.memoryTypeCount; ++type)
    if (has_flags(context, type, flags))
      largest = std::max(largest, heap_bytes(context, type));
  return largest;
}

std::vector<VkMemoryPropertyFlags> wishes(const Context &context, Place place) {
  if (place != Place::device)
    return {reachable | cached, reachable};
  if (maps_device_memory(context))
    return {local | reachable | cached, reachable | cached};
  if (is_discrete(context))
    return {local};
  return {local, 0};
}

} // namespace

bool maps_device_memory(const Context &context) {
  return !is_discrete(context) &&
         largest_heap(context, local | reachable | cached) == largest_heap(context, local);
}

std::vector<std::uint32_t> memory_types(const Context &context, Place place,
                                        std::uint32_t allowed) {
  const auto heap_of = [&](std::uint32_t type) {
    return context.memory.memoryTypes[type].heapIndex;
  };
  std::vector<std::uint32_t> types;
  // Vulkan lists types with fewer flags first, so the first match is the plainest.
  for (const VkMemoryPropertyFlags flags : wishes(context, place))
    for (std::uint32_t type = 0; type < context.memory.memoryTypeCount; ++type)
      if ((allowed >> type & 1) && has_flags(context, type, flags) &&
          std::ranges::count(types, heap_of(type), heap_of) == 0)
        types.push_back(type);
  if (types.empty())
    fail(VKCC_ERROR_DRIVER, "the device has no memory that suits a storage buffer");
  // A card's further heaps are small windows for the host.
  return is_discrete(context) ? std::vector{types.front()} : types;
}

std::uint32_t image_memory_type(const Context &context, std::uint32_t allowed) {
  for (std::uint32_t type = 0; type < context.memory.memoryTypeCount; ++type)
    if ((allowed >> type & 1) && has_flags(context, type, local))
      return type;
  fail(VKCC_ERROR_UNSUPPORTED, "the device has no memory of its own that suits an image");
}

std::uint64_t heap_bytes(const Context &context, std::uint32_t type) {
  return context.memory.memoryHeaps[context.memory.memoryTypes[type].heapIndex].size;
}

std::uint64_t device_memory_bytes(const Context &context) {
  std::uint64_t bytes = 0;
  for (const std::uint32_t type : memory_types(context, Place::device, ~0U))
    bytes += heap_bytes(context, type);
  return bytes;
}

} // namespace vkcc::rt
