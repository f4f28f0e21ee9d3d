#include "exec/buffer.hpp"

#include <algorithm>

namespace vkcc::rt {
namespace {

bool is_float(vkcc_type_kind kind) { return kind == VKCC_TYPE_FLOAT || kind == VKCC_TYPE_BFLOAT; }

/// `data` holds the bytes that `use` reads. Elements are counted from the start of those.
void refuse_misfits(const Use &use, const std::byte *data) {
  const Layout &layout = *use.type->layout;
  if (const auto bad = layout.first_misfit(data, use.read_size / layout.size()))
    refuse_misfit(*use.type, data, *bad, true);
}

constexpr std::string_view misfit = "the data is not whole elements that fit its narrowed type";

} // namespace

Buffer::Buffer(std::shared_ptr<Device> device, vkcc_type_kind kind, std::size_t element_size,
               std::size_t count, std::uint32_t flags)
    : device_(std::move(device)), kind_(kind), element_size_(element_size),
      size_(element_size * count), place_(flags & VKCC_BUFFER_UNIFIED  ? Place::unified
                                          : flags & VKCC_BUFFER_PINNED ? Place::host
                                                                       : Place::device),
      fixed_(flags & VKCC_BUFFER_RAW ? "it is raw" : nullptr), all_zero_(true) {
  if (element_size == 0 ||
      (flags & ~(VKCC_BUFFER_PINNED | VKCC_BUFFER_RAW | VKCC_BUFFER_UNIFIED)) != 0)
    refuse("a buffer needs an element size, and only flags that this release knows");
  if (size_ / element_size != count)
    fail(VKCC_ERROR_LIMIT, "a buffer of ", count, " elements passes the allocation limit");
  storage_ = zeroed(nullptr);
}

Buffer::Buffer(std::shared_ptr<Device> device, const vkcc_vulkan_buffer &adopted)
    : device_(std::move(device)), size_(adopted.size), adopted_(true),
      storage_{device_->allocator().adopt(adopted)}, fixed_("it is adopted") {}

Buffer::Buffer(std::shared_ptr<Device> device, std::span<std::byte> imported)
    : device_(std::move(device)), size_(imported.size()), adopted_(true),
      storage_{device_->allocator().import(imported.data(), size_)}, fixed_("it is imported") {}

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

Storage Buffer::use_as(Queue &queue, const Use &use) {
  const std::scoped_lock lock(mutex_);
  if (!same(storage_.layout, use.type ? use.type->layout : nullptr)) {
    const bool lossy = storage_.rounded && use.read_size != 0;
    convert(queue, use);
    if (lossy && !storage_.layout && !warned_) {
      warned_ = true;
      device_->log().send(VKCC_MESSAGE_WARNING,
                          "a kernel reads doubles from a buffer that a narrowed kernel wrote, so "
                          "they have only a float's precision");
    }
  } else if (storage_.may_have_misfits(use.read_offset, use.read_size)) {
    require_fitting(queue, use);
  }
  prepare(queue);
  if (storage_.layout && use.writes) {
    storage_.rounded |= storage_.layout->rounds();
    storage_.widen_max |= use.writes_max;
    if (use.marks_writes && storage_.originals && !storage_.marks.memory && !fixed_)
      add_marks(queue);
  }
  return storage_;
}

void Buffer::store_as(const Type &type) {
  require_elements(type);
  Queue &queue = *device_->default_queue();
  const Use whole{.type = &type, .read_size = size_};
  const std::scoped_lock lock(mutex_);
  if (!same(storage_.layout, type.layout))
    convert(queue, whole);
  else if (storage_.may_have_misfits(0, size_))
    require_fitting(queue, whole);
}

Storage Buffer::use_host_layout(Queue &queue, std::string_view why) {
  const std::scoped_lock lock(mutex_);
  if (storage_.layout && fixed_)
    fail(VKCC_ERROR_OVERFLOW, "the buffer must stay narrowed because ", fixed_, ", and ", why);
  if (storage_.layout)
    convert(queue, {});
  prepare(queue);
  return storage_;
}

void Buffer::replace_memory(Storage replacement) {
  device_->allocator().drop(*storage_.range.memory);
  storage_ = std::move(replacement);
}

void Buffer::convert(Queue &queue, const Use &use) {
  const LayoutRef layout = use.type ? use.type->layout : nullptr;
  if (fixed_)
    refuse("the buffer is ", storage_.layout ? "narrowed" : "in the host's layout", ", but ",
           layout ? text("narrowed '", use.type->info.name, "' is") : "the host's layout is",
           " needed, and it cannot be converted because ", fixed_,
           "; use emulate for narrow, or call vkcc_buffer_store_as first");
  if (layout && size_ % layout->size() != 0)
    refuse("a buffer of ", size_, " bytes is not a whole number of '", use.type->info.name, "'");
  if (all_zero_)
    return replace_memory(zeroed(layout));

  device_->wait();
  Bytes data = make_bytes(size_);
  storage_.read(queue, 0, {data.get(), size_});
  Storage converted{{}, layout};
  if (layout) {
    Narrowed narrowed(*layout, {data.get(), size_});
    if (narrowed.first_misfit) {
      refuse_misfits(use, data.get() + use.read_offset);
      const std::uint64_t unit = layout->size();
      converted.misfits_begin = *narrowed.first_misfit;
      for (converted.misfits_end = size_;
           !layout->first_misfit(&data[converted.misfits_end - unit], 1);)
        converted.misfits_end -= unit;
    }
    if (!narrowed.exact)
      converted.originals = std::move(data);
    data = std::move(narrowed.stored);
  }
  converted.range = device_->allocate(place_, converted.stored(size_));
  queue.write(converted.range, data.get());
  queue.wait(); // Other queues may use it next.
  replace_memory(std::move(converted));
}

/// Kernels or the host may have replaced the integers that did not fit.
void Buffer::require_fitting(Queue &queue, const Use &use) {
  device_->wait();
  const Bytes data = make_bytes(use.read_size);
  storage_.read(queue, use.read_offset, {data.get(), use.read_size});
  refuse_misfits(use, data.get());
  if (use.read_offset <= storage_.misfits_begin &&
      use.read_offset + use.read_size >= storage_.misfits_end)
    storage_.misfits_end = 0;
}

void Buffer::add_marks(Queue &queue) {
  const std::uint64_t size = storage_.range.size;
  const std::uint64_t distance = round_up(size, 16);
  const Range both = device_->allocate(place_, 2 * distance);
  Storage marked = storage_;
  marked.range = both.part(0, size);
  marked.marks = both.part(distance, distance);
  device_->wait();
  queue.copy(marked.range, storage_.range);
  queue.fill(marked.marks, std::array<std::byte, 1>{});
  queue.wait(); // Other queues may use it next.
  replace_memory(std::move(marked));
}

/// Repeats `elements` over bytes of a narrowed buffer. Returns false, having done nothing, if the
/// buffer is not narrowed, or these are not whole elements that fit.
bool Buffer::try_narrowed_fill(Queue &queue, std::uint64_t offset, std::uint64_t size,
                               std::span<const std::byte> elements) {
  Storage storage = use(queue);
  if (!storage.layout || !storage.splits_at(offset) || !storage.splits_at(size) ||
      !storage.splits_at(elements.size()))
    return false;
  const Narrowed narrowed(*storage.layout, elements);
  if (narrowed.first_misfit)
    return false;
  // Without an original, a FLT_MAX from the host would come back as DBL_MAX.
  if (!storage.originals && (!narrowed.exact || storage.widen_max)) {
    const std::scoped_lock lock(mutex_);
    if (!storage_.originals)
      storage_.originals = std::make_unique<std::byte[]>(size_);
    storage = storage_;
  }
  storage.set_originals(queue, offset, size, elements);
  if (elements.size() == size)
    queue.write(storage.part(offset, size), narrowed.stored.get());
  else
    queue.fill(storage.part(offset, size),
               {narrowed.stored.get(), storage.stored(elements.size())});
  return true;
}

void Buffer::write(Queue &queue, std::uint64_t offset, std::span<const std::byte> data) {
  // The launch that needs these values narrowed can name the argument in its refusal.
  if (!try_narrowed_fill(queue, offset, data.size(), data))
    queue.write(use_host_layout(queue, misfit).part(offset, data.size()), data.data());
}

void Buffer::read(Queue &queue, std::uint64_t offset, std::span<std::byte> data) {
  use(queue).read(queue, offset, data);
}

void Buffer::fill(Queue &queue, std::uint64_t offset, std::uint64_t size,
                  std::span<const std::byte> pattern) {
  std::vector<std::byte> whole(pattern.begin(), pattern.end());
  for (const Storage storage = use(queue); !storage.splits_at(whole.size()) && whole.size() < size;)
    whole.insert(whole.end(), pattern.begin(), pattern.end());
  if (!try_narrowed_fill(queue, offset, size, whole))
    queue.fill(use_host_layout(queue, misfit).part(offset, size), pattern);
}

void Buffer::copy(Queue &queue, std::uint64_t offset, Buffer &from, std::uint64_t from_offset,
                  std::uint64_t size) {
  const Storage source = from.use(queue);
  const Storage target = use(queue);
  if (same(source.layout, target.layout) && source.splits_at(from_offset) &&
      source.splits_at(offset) && source.splits_at(size) && !source.originals &&
      source.widen_max == target.widen_max) {
    if (target.originals)
      target.set_originals(queue, offset, size, std::vector<std::byte>(target.layout->size()));
    return queue.copy(target.part(offset, size), source.part(from_offset, size));
  }
  const Bytes data = make_bytes(size);
  source.read(queue, from_offset, {data.get(), size});
  write(queue, offset, {data.get(), size});
}

void Buffer::copy_rows(Queue &queue, std::uint64_t offset, Buffer &from, std::uint64_t from_offset,
                       std::uint64_t size, const Rows &rows) {
  constexpr std::string_view why = "so its rows cannot be copied";
  const Range source = from.use_host_layout(queue, why).part(from_offset, size);
  queue.copy_rows(use_host_layout(queue, why).part(offset, size), source, rows);
}

std::uint64_t Buffer::address(std::uint64_t offset) {
  const std::scoped_lock lock(mutex_);
  if (!storage_.splits_at(offset))
    refuse("offset ", offset, " lies inside a narrowed element");
  if (address_ == 0) {
    // A kernel on any queue may follow the pointer.
    device_->default_queue()->wait(device_->queues().size() > 1 ? zeroed_at_ : 0);
    address_ = device_->add_address(shared_from_this(), storage_.range, storage_.layout, place_);
    fixed_ = fixed_ ? fixed_ : "its address was taken";
  }
  return address_ + storage_.stored(offset);
}

std::byte *Buffer::map() {
  if (adopted_ || (place_ == Place::device && !device_->info().unified_memory))
    fail(VKCC_ERROR_UNSUPPORTED, "this buffer's memory cannot be mapped; use a pinned buffer");
  const Storage storage = use_host_layout(*device_->default_queue(), "so cannot be mapped");
  // The pointer is an address too, which a launch must be able to look up.
  if (place_ == Place::unified)
    address(0);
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
