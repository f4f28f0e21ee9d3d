#include "buffer.hpp"

#include <algorithm>

namespace vkcc::rt {
namespace {

/// Unlike a vector, it is not zeroed first.
using Bytes = std::unique_ptr<std::byte[]>;

Bytes make_bytes(std::size_t size) { return std::make_unique_for_overwrite<std::byte[]>(size); }

bool is_float(vkcc_type_kind kind) { return kind == VKCC_TYPE_FLOAT || kind == VKCC_TYPE_BFLOAT; }

void read_as_host(Queue &queue, const Storage &storage, std::uint64_t offset,
                  std::span<std::byte> data) {
  if (!storage.layout)
    return queue.read(storage.range.part(offset, data.size()), data.data());
  const std::uint64_t unit = storage.layout->size();
  const std::uint64_t first = offset / unit * unit;
  const std::uint64_t size = round_up(offset + data.size(), unit) - first;
  const Bytes stored = make_bytes(storage.stored(size));
  queue.read(storage.part(first, size), stored.get());
  if (size == data.size())
    return storage.layout->to_host(stored.get(), data.data(), size / unit);
  const Bytes whole = make_bytes(size);
  storage.layout->to_host(stored.get(), whole.get(), size / unit);
  std::copy_n(&whole[offset - first], data.size(), data.data());
}

/// Null if `data` is not whole elements at `offset`, or does not fit them.
Bytes try_narrowing(const Storage &storage, std::uint64_t offset, std::span<const std::byte> data) {
  if (!storage.splits_at(offset) || !storage.splits_at(data.size()))
    return nullptr;
  Bytes stored = make_bytes(storage.stored(data.size()));
  if (storage.layout->to_stored(data.data(), stored.get(), data.size() / storage.layout->size()))
    return nullptr;
  return stored;
}

constexpr std::string_view misfit = "the data is not whole elements that fit its narrowed type";

} // namespace

Buffer::Buffer(std::shared_ptr<Device> device, vkcc_type_kind kind, std::size_t element_size,
               std::size_t count, std::uint32_t flags)
    : device_(std::move(device)), kind_(kind), element_size_(element_size),
      size_(element_size * count), place_(flags & VKCC_BUFFER_PINNED ? Place::host : Place::device),
      fixed_(flags & VKCC_BUFFER_RAW ? "it is raw" : nullptr), all_zero_(true) {
  if (element_size == 0 || (flags & ~(VKCC_BUFFER_PINNED | VKCC_BUFFER_RAW)) != 0)
    refuse("a buffer needs an element size, and only flags that this release knows");
  if (size_ / element_size != count)
    fail(VKCC_ERROR_LIMIT, "a buffer of ", count, " elements passes the allocation limit");
  storage_ = zeroed(nullptr);
}

Buffer::Buffer(std::shared_ptr<Device> device, const vkcc_vulkan_buffer &adopted)
    : device_(std::move(device)), size_(adopted.size), adopted_(true),
      storage_{device_->allocator().adopt(adopted)}, fixed_("it is adopted") {}

Buffer::~Buffer() {
  if (!adopted_)
    device_->allocator().drop(*storage_.range.memory);
  if (address_ == 0)
    return;
  // Any kernel that is queued may reach it through a pointer.
  device_->remove_address(address_);
  for (const auto &queue : device_->queues())
    queue->keep(storage_.range.memory);
}

Storage Buffer::zeroed(const LayoutRef &layout) {
  Storage storage{{}, layout};
  storage.range = device_->allocate(place_, storage.stored(size_));
  const Range words = storage.range.part(0, storage.range.memory->size);
  if (words.mapped()) {
    std::fill_n(words.mapped(), words.size, std::byte{});
  } else {
    Queue &queue = *device_->default_queue();
    queue.fill(words, std::array<std::byte, 1>{});
    zeroed_at_ = queue.ticket();
  }
  return storage;
}

void Buffer::require_inside(std::uint64_t offset, std::uint64_t size) const {
  if (offset > size_ || size > size_ - offset)
    refuse(size, " bytes at offset ", offset, " pass the end of a buffer of ", size_, " bytes");
}

void Buffer::require_elements(const Type &type) const {
  const vkcc_type_info &wanted = type.info;
  if (wanted.kind == VKCC_TYPE_BYTES || wanted.size == 0)
    return;
  // Signedness may differ, as between pointers that may alias.
  const bool suits = is_number(kind_) && is_number(wanted.kind)
                         ? is_float(kind_) == is_float(wanted.kind) && element_size_ == wanted.size
                         : element_size_ % wanted.size == 0 || wanted.size % element_size_ == 0;
  if (!suits)
    refuse("it points to '", wanted.name, "', but the buffer holds ", element_size_, "-byte ",
           !is_number(kind_) ? "elements"
           : is_float(kind_) ? "floats"
                             : "integers");
}

/// Makes the memory ready for a command on `queue`, which may change it.
void Buffer::prepare(Queue &queue) {
  if (zeroed_at_ != 0 && &queue != device_->default_queue().get()) {
    device_->default_queue()->wait(zeroed_at_);
    zeroed_at_ = 0;
  }
  all_zero_ = false;
}

Storage Buffer::use(Queue &queue) {
  const std::scoped_lock lock(mutex_);
  prepare(queue);
  return storage_;
}

Storage Buffer::use_as(Queue &queue, const Type *type, bool reads) {
  const std::scoped_lock lock(mutex_);
  if (const LayoutRef before = storage_.layout; !same(before, type ? type->layout : nullptr)) {
    const bool lossy = before && before->rounds() && reads && !all_zero_;
    convert(queue, type, reads);
    if (lossy && !storage_.layout && !warned_) {
      warned_ = true;
      device_->log().send(VKCC_MESSAGE_WARNING,
                          "a kernel reads doubles from a buffer that was narrowed for another, so "
                          "they have only a float's precision");
    }
  }
  prepare(queue);
  return storage_;
}

void Buffer::store_as(const Type &type) {
  require_elements(type);
  const std::scoped_lock lock(mutex_);
  if (!same(storage_.layout, type.layout))
    convert(*device_->default_queue(), &type, true);
}

Storage Buffer::use_host_layout(Queue &queue, std::string_view why) {
  const std::scoped_lock lock(mutex_);
  if (storage_.layout && fixed_)
    fail(VKCC_ERROR_OVERFLOW, "the buffer must stay narrowed because ", fixed_, ", and ", why);
  if (storage_.layout)
    convert(queue, nullptr, true);
  prepare(queue);
  return storage_;
}

void Buffer::convert(Queue &queue, const Type *type, bool reads) {
  const LayoutRef layout = type ? type->layout : nullptr;
  if (fixed_)
    refuse("the buffer is ", storage_.layout ? "narrowed" : "in the host's layout", ", but ",
           layout ? text("narrowed '", type->info.name, "' is") : "the host's layout is",
           " needed, and it cannot be converted because ", fixed_,
           "; use emulate for narrow, or call vkcc_buffer_store_as first");
  if (layout && size_ % layout->size() != 0)
    refuse("a buffer of ", size_, " bytes is not a whole number of '", type->info.name, "'");

  Storage converted{{}, layout};
  if (all_zero_) {
    converted = zeroed(layout);
  } else {
    device_->wait();
    Bytes data = make_bytes(size_);
    read_as_host(queue, storage_, 0, {data.get(), size_});
    if (layout) {
      Bytes stored = make_bytes(converted.stored(size_));
      const auto bad = layout->to_stored(data.get(), stored.get(), size_ / layout->size());
      if (bad && reads)
        refuse_misfit(*type, data.get(), *bad, true);
      data = std::move(stored);
    }
    converted.range = device_->allocate(place_, converted.stored(size_));
    queue.write(converted.range, data.get());
    queue.wait(); // Other queues may use it next.
  }
  device_->allocator().drop(*storage_.range.memory);
  storage_ = std::move(converted);
}

void Buffer::write(Queue &queue, std::uint64_t offset, std::span<const std::byte> data) {
  Storage storage = use(queue);
  if (storage.layout) {
    if (const Bytes stored = try_narrowing(storage, offset, data))
      return queue.write(storage.part(offset, data.size()), stored.get());
    // The launch that needs these values narrowed can name the argument in its refusal.
    storage = use_host_layout(queue, misfit);
  }
  queue.write(storage.part(offset, data.size()), data.data());
}

void Buffer::read(Queue &queue, std::uint64_t offset, std::span<std::byte> data) {
  read_as_host(queue, use(queue), offset, data);
}

void Buffer::fill(Queue &queue, std::uint64_t offset, std::uint64_t size,
                  std::span<const std::byte> pattern) {
  Storage storage = use(queue);
  if (storage.layout) {
    std::vector<std::byte> whole(pattern.begin(), pattern.end());
    while (!storage.splits_at(whole.size()) && whole.size() < size)
      whole.insert(whole.end(), pattern.begin(), pattern.end());
    if (const Bytes stored = try_narrowing(storage, offset, whole);
        stored && storage.splits_at(size))
      return queue.fill(storage.part(offset, size), {stored.get(), storage.stored(whole.size())});
    storage = use_host_layout(queue, misfit);
  }
  queue.fill(storage.part(offset, size), pattern);
}

void Buffer::copy(Queue &queue, std::uint64_t offset, Buffer &from, std::uint64_t from_offset,
                  std::uint64_t size) {
  const Storage source = from.use(queue);
  const Storage target = use(queue);
  if (same(source.layout, target.layout) && source.splits_at(from_offset) &&
      source.splits_at(offset) && source.splits_at(size))
    return queue.copy(target.part(offset, size), source.part(from_offset, size));
  const Bytes data = make_bytes(size);
  read_as_host(queue, source, from_offset, {data.get(), size});
  write(queue, offset, {data.get(), size});
}

std::uint64_t Buffer::address(std::uint64_t offset) {
  const std::scoped_lock lock(mutex_);
  if (!storage_.splits_at(offset))
    refuse("offset ", offset, " lies inside a narrowed element");
  if (address_ == 0) {
    // A kernel on any queue may follow the pointer.
    device_->default_queue()->wait(device_->queues().size() > 1 ? zeroed_at_ : 0);
    address_ = device_->add_address(shared_from_this(), storage_.range, storage_.layout);
    fixed_ = fixed_ ? fixed_ : "its address was taken";
  }
  return address_ + storage_.stored(offset);
}

std::byte *Buffer::map() {
  if (adopted_ || (place_ == Place::device && !device_->allocator().unified()))
    fail(VKCC_ERROR_UNSUPPORTED, "this buffer's memory cannot be mapped; use a pinned buffer");
  const Storage storage = use_host_layout(*device_->default_queue(), "so cannot be mapped");
  const std::scoped_lock lock(mutex_);
  fixed_ = fixed_ ? fixed_ : "it is mapped";
  return storage.range.mapped();
}

vkcc_vulkan_buffer Buffer::hand_out() {
  const std::scoped_lock lock(mutex_);
  device_->default_queue()->wait(zeroed_at_);
  device_->context().shared = true;
  fixed_ = fixed_ ? fixed_ : "its VkBuffer was taken";
  return {storage_.range.memory->buffer, storage_.range.buffer_offset(), storage_.range.size};
}

} // namespace vkcc::rt
