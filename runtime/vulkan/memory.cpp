#include "vulkan/memory.hpp"

#include <algorithm>

namespace vkcc::rt {
namespace {

constexpr std::uint64_t block_bytes = 32 << 20;
constexpr VkMemoryPropertyFlags reachable =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

} // namespace

void Allocator::Block::add_gap(std::uint64_t offset, std::uint64_t size) {
  if (size == 0)
    return;
  gaps.emplace(offset, size);
  gaps_by_size.emplace(size, offset);
}

void Allocator::Block::remove_gap(std::uint64_t offset) {
  gaps_by_size.erase({gaps.extract(offset).mapped(), offset});
}

Allocator::Allocator(std::shared_ptr<Context> context)
    : context_(std::move(context)),
      alignment_(std::max<std::uint64_t>(256, context_->limits().minStorageBufferOffsetAlignment)) {
  const VkPhysicalDeviceMemoryProperties &memory = context_->memory;
  // A discrete card's memory may be mappable too, but the host reads it very slowly.
  if (context_->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
    for (std::uint32_t i = 0; i < memory.memoryTypeCount; ++i)
      unified_ |= (~memory.memoryTypes[i].propertyFlags & (local | reachable)) == 0;
}

std::uint32_t Allocator::memory_type(Place place, std::uint32_t allowed) const {
  const VkMemoryPropertyFlags needed =
      place == Place::host ? reachable : local | (unified_ ? reachable : 0);
  // Vulkan lists types with fewer flags first, so the first match is the plainest.
  for (const VkMemoryPropertyFlags flags : {needed | (needed & reachable ? cached : 0), needed})
    for (std::uint32_t i = 0; i < context_->memory.memoryTypeCount; ++i)
      if ((allowed >> i & 1) && (~context_->memory.memoryTypes[i].propertyFlags & flags) == 0)
        return i;
  fail(VKCC_ERROR_DRIVER, "the device has no memory that suits a storage buffer");
}

std::uint64_t Allocator::device_bytes() const {
  const VkPhysicalDeviceMemoryProperties &memory = context_->memory;
  return memory.memoryHeaps[memory.memoryTypes[memory_type(Place::device, ~0U)].heapIndex].size;
}

std::uint64_t Allocator::address_of(VkBuffer buffer) const {
  if (!context_->features.contains("addresses"))
    return 0;
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = buffer};
  return vkGetBufferDeviceAddress(context_->vulkan.device, &info);
}

Allocator::Blocks::iterator Allocator::add_block(Place place, std::uint64_t size, bool dedicated) {
  VkDevice device = context_->vulkan.device;
  const bool addresses = context_->features.contains("addresses");
  const std::string doing = text("allocating ", size, " bytes");
  Blocks added(1);
  Block &block = added.front();

  VkBufferCreateInfo buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size};
  buffer.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
  if (addresses)
    buffer.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  block.buffer.create(doing, vkCreateBuffer, device, &buffer);

  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, block.buffer, &needs);
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  // Without this, NVIDIA's driver maps the memory so that scattered reads take up to twice as long.
  const VkMemoryDedicatedAllocateInfo one_buffer{
      .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
      .pNext = addresses ? &flags : nullptr,
      .buffer = block.buffer};
  const VkMemoryAllocateInfo memory{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .pNext = &one_buffer,
                                    .allocationSize = needs.size,
                                    .memoryTypeIndex = memory_type(place, needs.memoryTypeBits)};
  const std::uint32_t heap = context_->memory.memoryTypes[memory.memoryTypeIndex].heapIndex;
  if (needs.size > context_->memory.memoryHeaps[heap].size)
    check(VK_ERROR_OUT_OF_DEVICE_MEMORY, doing);
  block.memory.create(doing, vkAllocateMemory, device, &memory);
  check(vkBindBufferMemory(device, block.buffer, block.memory, 0), doing);

  void *mapped = nullptr;
  if (place == Place::host || unified_)
    check(vkMapMemory(device, block.memory, 0, VK_WHOLE_SIZE, 0, &mapped), doing);
  block.whole = {block.buffer, 0, size, address_of(block.buffer), static_cast<std::byte *>(mapped)};
  block.dedicated = dedicated;
  block.add_gap(0, size);
  // In front, where the next search starts.
  blocks(place).splice(blocks(place).begin(), added);
  return blocks(place).begin();
}

Range Allocator::allocate(Place place, std::uint64_t size) {
  if (size > context_->max_buffer_bytes)
    fail(VKCC_ERROR_LIMIT, "a buffer of ", size, " bytes passes the allocation limit of ",
         context_->max_buffer_bytes, " bytes; split it");
  const std::uint64_t words = round_up(std::max<std::uint64_t>(size, 1), 4);
  const bool dedicated = words > block_bytes / 2;
  // The spare byte keeps a pointer to the end of one allocation out of the next.
  const std::uint64_t taken = dedicated ? words : round_up(words + 1, alignment_);

  std::unique_lock lock(mutex_);
  const auto fit = [&](Block &block) { return block.gaps_by_size.lower_bound({taken, 0}); };
  auto block = std::ranges::find_if(blocks(place), [&](Block &candidate) {
    return !dedicated && fit(candidate) != candidate.gaps_by_size.end();
  });
  if (block == blocks(place).end())
    block = add_block(place, dedicated ? taken : block_bytes, dedicated);
  const std::uint64_t offset = fit(*block)->second;
  const std::uint64_t gap = fit(*block)->first;
  block->remove_gap(offset);
  block->add_gap(offset + taken, gap - taken);
  block->used += taken;
  lock.unlock();

  const Allocation &whole = block->whole;
  const auto free = [self = shared_from_this(), place, block, taken](const Allocation *memory) {
    if (memory->dropped)
      self->dropped_bytes_ -= memory->size;
    self->release(place, block, memory->offset, taken);
    delete memory;
  };
  return {{new Allocation{whole.buffer, offset, words, whole.address ? whole.address + offset : 0,
                          whole.mapped ? whole.mapped + offset : nullptr},
           free},
          0,
          size};
}

void Allocator::release(Place place, Blocks::iterator block, std::uint64_t offset,
                        std::uint64_t size) {
  const std::scoped_lock lock(mutex_);
  block->used -= size;
  // One empty block stays, so that allocating and freeing in turn does not reach the driver.
  if (block->used == 0 &&
      (block->dedicated || std::ranges::count(blocks(place), 0U, &Block::used) > 1)) {
    blocks(place).erase(block);
    return;
  }
  if (const auto after = block->gaps.find(offset + size); after != block->gaps.end()) {
    size += after->second;
    block->remove_gap(after->first);
  }
  if (auto before = block->gaps.lower_bound(offset); before != block->gaps.begin()) {
    --before;
    if (before->first + before->second == offset) {
      offset = before->first;
      size += before->second;
      block->remove_gap(offset);
    }
  }
  block->add_gap(offset, size);
}

Range Allocator::adopt(const vkcc_vulkan_buffer &buffer) const {
  if (!buffer.buffer || buffer.size == 0 || buffer.size > UINT32_MAX ||
      (buffer.offset | buffer.size) % 4 != 0)
    refuse("a buffer to adopt needs a VkBuffer, an offset that is a multiple of 4, and a size that "
           "is one from 4 bytes to under 4 GiB");
  const std::uint64_t address = address_of(buffer.buffer);
  return {std::make_shared<Allocation>(Allocation{buffer.buffer, buffer.offset, buffer.size,
                                                  address ? address + buffer.offset : 0}),
          0, buffer.size};
}

void Allocator::drop(const Allocation &memory) {
  memory.dropped = true;
  dropped_bytes_ += memory.size;
}

} // namespace vkcc::rt
