#include "vulkan/memory.hpp"

#include <algorithm>

namespace vkcc::rt {
namespace {

constexpr std::uint64_t block_bytes = 32 << 20;
constexpr std::uint64_t most_skipped = std::uint64_t{2} << 30;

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
}

Allocator::Blocks::iterator Allocator::add_block(Place place, std::uint64_t size, bool dedicated) {
  Blocks made;
  made.emplace_front(*context_, place, size);
  // Holding on to memory, more each time, makes the driver move on to other addresses.
  try {
    for (std::uint64_t skipped = block_bytes;
         made.front().address_is_taken && skipped <= most_skipped; skipped *= 2) {
      made.emplace_back(*context_, Place::device, skipped);
      made.emplace_front(*context_, place, size);
    }
  } catch (const Failure &) { // NOLINT(bugprone-empty-catch): the block serves all the same.
  }
  Block &block = made.front();
  if (place == Place::unified && !block.whole.mapped)
    fail(VKCC_ERROR_UNSUPPORTED, context_->properties.deviceName,
         " cannot give memory one address on both the host and the device");
  block.dedicated = dedicated;
  block.add_gap(0, size);
  // In front, where the next search starts.
  blocks(place).splice(blocks(place).begin(), made, made.begin());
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
  const Allocation &whole = block->whole;
  live_[whole.address + offset] = size;
  lock.unlock();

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
  live_.erase(block->whole.address + offset);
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
  const std::uint64_t address = address_of(*context_, buffer.buffer);
  return {std::make_shared<Allocation>(Allocation{buffer.buffer, buffer.offset, buffer.size,
                                                  address ? address + buffer.offset : 0}),
          0, buffer.size};
}

Range Allocator::import(std::byte *data, std::uint64_t size) {
  if (!context_->features.contains("host-import"))
    fail(VKCC_ERROR_UNSUPPORTED, context_->properties.deviceName, " cannot import host memory");
  if (!data || size == 0 || size > context_->max_buffer_bytes)
    refuse("memory to import needs an address, and a size that a buffer can have");
  struct Imported {
    std::shared_ptr<Context> context;
    MemoryBlock block;
    Imported(std::shared_ptr<Context> owner, std::byte *pages, std::uint64_t bytes)
        : context(std::move(owner)), block(*context, pages, bytes) {}
  };
  const std::uint64_t lead = reinterpret_cast<std::uintptr_t>(data) % context_->import_alignment;
  const auto imported = std::make_shared<Imported>(
      context_, data - lead, round_up(lead + size, context_->import_alignment));
  const std::uint64_t start = imported->block.whole.address + lead;
  const auto forget = [self = shared_from_this(), imported, start](const Allocation *) {
    const std::scoped_lock lock(self->mutex_);
    self->live_.erase(start);
  };
  Range range{{&imported->block.whole, forget}, lead, size};
  const std::scoped_lock lock(mutex_);
  live_[start] = size;
  return range;
}

void Allocator::drop(const Allocation &memory) {
  memory.dropped = true;
  dropped_bytes_ += memory.size;
  const std::scoped_lock lock(mutex_);
  live_.erase(memory.address);
}

std::vector<Allocator::Extent> Allocator::live() {
  const std::scoped_lock lock(mutex_);
  std::vector<Extent> all;
  all.reserve(live_.size());
  for (const auto &[start, size] : live_)
    all.push_back({start, start + size});
  return all;
}

} // namespace vkcc::rt
