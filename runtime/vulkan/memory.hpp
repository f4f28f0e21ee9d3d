// Device memory. Vulkan promises only 4,096 allocations, so small ones share blocks.
#pragma once

#include "vulkan/context.hpp"

#include <cstddef>
#include <list>
#include <map>

namespace vkcc::rt {

enum class Place : std::uint8_t { device, host };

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

/// Bytes of an allocation.
struct Range {
  std::shared_ptr<const Allocation> memory;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  Range part(std::uint64_t from, std::uint64_t bytes) const {
    return {memory, offset + from, bytes};
  }
  std::uint64_t buffer_offset() const { return memory->offset + offset; }
  std::byte *mapped() const { return memory->mapped ? memory->mapped + offset : nullptr; }
};

class Allocator : public std::enable_shared_from_this<Allocator> {
public:
  explicit Allocator(std::shared_ptr<Context> context);

  Range allocate(Place place, std::uint64_t size);
  Range adopt(const vkcc_vulkan_buffer &buffer) const;

  /// Notes that only unfinished commands still need `memory`.
  void drop(const Allocation &memory);
  /// How much waiting for the device would free.
  std::uint64_t dropped_bytes() const { return dropped_bytes_; }

  const std::shared_ptr<Context> &context() const { return context_; }
  bool unified() const { return unified_; }
  std::uint64_t device_bytes() const;
  /// Of every allocation's offset: enough for a descriptor, and for any type.
  std::uint64_t alignment() const { return alignment_; }

private:
  struct Block {
    Owned<VkDeviceMemory, vkFreeMemory> memory;
    Owned<VkBuffer, vkDestroyBuffer> buffer;
    Allocation whole;
    std::uint64_t used = 0;
    bool dedicated = false;
    std::map<std::uint64_t, std::uint64_t> gaps;                    ///< offset to size
    std::set<std::pair<std::uint64_t, std::uint64_t>> gaps_by_size; ///< size and offset

    void add_gap(std::uint64_t offset, std::uint64_t size);
    void remove_gap(std::uint64_t offset);
  };
  using Blocks = std::list<Block>;

  std::uint32_t memory_type(Place place, std::uint32_t allowed) const;
  std::uint64_t address_of(VkBuffer buffer) const;
  Blocks::iterator add_block(Place place, std::uint64_t size, bool dedicated);
  void release(Place place, Blocks::iterator block, std::uint64_t offset, std::uint64_t size);
  Blocks &blocks(Place place) { return blocks_[static_cast<std::size_t>(place)]; }

  std::shared_ptr<Context> context_;
  bool unified_ = false;
  std::uint64_t alignment_;
  std::atomic<std::uint64_t> dropped_bytes_ = 0;
  std::mutex mutex_;
  std::array<Blocks, 2> blocks_;
};

} // namespace vkcc::rt
