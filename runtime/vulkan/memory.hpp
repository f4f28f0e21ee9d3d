// Device memory. Vulkan promises only 4,096 allocations, so small ones share blocks.
#pragma once

#include "vulkan/block.hpp"

#include <cstddef>
#include <list>
#include <map>

namespace vkcc::rt {

/// Kernels reach all of a buffer of this size with 32-bit indices.
constexpr std::uint64_t largest_small_buffer = UINT32_MAX - 3;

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
  /// Lets the device reach memory of the program's own.
  Range import(std::byte *data, std::uint64_t size);

  /// Notes that only unfinished commands still need `memory`.
  void drop(const Allocation &memory);
  struct Extent {
    std::uint64_t start;
    std::uint64_t end;
  };
  /// The addresses of all that is neither freed nor dropped, in order.
  std::vector<Extent> live();
  /// How much waiting for the device would free.
  std::uint64_t dropped_bytes() const { return dropped_bytes_; }

  const std::shared_ptr<Context> &context() const { return context_; }
  /// Of every allocation's offset: enough for a descriptor, and for any type.
  std::uint64_t alignment() const { return alignment_; }

private:
  struct Block : MemoryBlock {
    using MemoryBlock::MemoryBlock;

    std::uint64_t used = 0;
    bool dedicated = false;
    std::map<std::uint64_t, std::uint64_t> gaps;                    ///< offset to size
    std::set<std::pair<std::uint64_t, std::uint64_t>> gaps_by_size; ///< size and offset

    void add_gap(std::uint64_t offset, std::uint64_t size);
    void remove_gap(std::uint64_t offset);
  };
  using Blocks = std::list<Block>;

  Blocks::iterator add_block(Place place, std::uint64_t size, bool dedicated);
  void release(Place place, Blocks::iterator block, std::uint64_t offset, std::uint64_t size);
  Blocks &blocks(Place place) { return blocks_[static_cast<std::size_t>(place)]; }

  std::shared_ptr<Context> context_;
  std::uint64_t alignment_;
  std::atomic<std::uint64_t> dropped_bytes_ = 0;
  std::mutex mutex_;
  std::array<Blocks, 3> blocks_;
  std::map<std::uint64_t, std::uint64_t> live_; ///< address to size
};

} // namespace vkcc::rt
