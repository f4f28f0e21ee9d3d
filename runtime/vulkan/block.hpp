// One allocation of the driver's, with a buffer that covers it.
#pragma once

#include "vulkan/memory_types.hpp"

#include <cstddef>

namespace vkcc::rt {

template <class T> constexpr T round_up(T value, std::type_identity_t<T> unit) {
  return (value + unit - 1) / unit * unit;
}

/// Part of a VkBuffer. Commands hold a reference to it until they have run.
struct Allocation {
  VkBuffer buffer = VK_NULL_HANDLE;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;       ///< a multiple of 4, and never 0
  std::uint64_t address = 0;    ///< 0 on a device without addresses
  std::byte *mapped = nullptr;  ///< null unless the host can reach it
  mutable bool dropped = false; ///< see Allocator::drop
};

/// As programs and kernels see it; see `Context::address_bias`. 0 on a device without addresses.
std::uint64_t address_of(const Context &context, VkBuffer buffer);

class MemoryBlock {
public:
  MemoryBlock(const Context &context, Place place, std::uint64_t size);
  /// Over pages of the program's own. Both numbers are multiples of the import alignment.
  MemoryBlock(const Context &context, std::byte *pages, std::uint64_t size);

  Allocation whole;
  /// A driver chooses addresses without regard to the host's, or to another device's. So a block
  /// keeps the host from using the same numbers, unless they are taken.
  bool address_is_taken = false;

private:
  void create(const Context &context, Place place, std::byte *pages, std::uint64_t size);
  void allocate(const Context &context, Place place, VkMemoryAllocateInfo info,
                std::uint32_t allowed, std::string_view doing);
  void create_unified(const Context &context, std::uint64_t size);
  void map_at_address(int protection, int flags, int file);

  /// Host pages, which must outlast the memory that imports them.
  std::shared_ptr<std::byte> pages_, second_mapping_;
  Owned<VkDeviceMemory, vkFreeMemory> memory_;
  Owned<VkBuffer, vkDestroyBuffer> buffer_;
};

} // namespace vkcc::rt
