#include "cudart/texture_memory.hpp"

#include <vkcc/cuda/detail/texture_records.hpp>

namespace vkcc::cudart {
namespace {

constexpr const char *arena_variable = "vkcc::cuda::texture_arena<0>";

bool has_addresses(const Device &device) {
  return vkcc_device_has_feature(device.handle(), "addresses") != 0;
}

/// Memory that cudaFree refuses.
std::shared_ptr<Allocation> allocate_hidden(const std::shared_ptr<Device> &device,
                                            std::size_t size) {
  std::shared_ptr<Allocation> memory = allocate(device, Memory::device, size);
  memory->is_variable = true;
  return memory;
}

} // namespace

class Arena {
public:
  explicit Arena(const std::shared_ptr<Device> &device)
      : memory(allocate_hidden(device, cuda::arena_bytes)) {}

  /// Returns an offset. With a `source`, the part becomes a copy of that before each launch.
  std::size_t take(std::size_t size, const Place &source) {
    const std::scoped_lock lock(mutex_);
    // The null handle leads to zeros.
    std::size_t offset = sizeof(cuda::texture_record);
    for (const auto &[start, part] : parts_) {
      if (start - offset >= room_for(size))
        break;
      offset = start + room_for(part.size);
    }
    if (room_for(size) > cuda::arena_bytes - offset)
      fail(cudaErrorMemoryAllocation,
           std::string(memory->device->info().name) +
               " has no buffer addresses, so its arrays and textures can take only " +
               std::to_string(cuda::arena_bytes >> 20) + " MiB in all");
    parts_[offset] = {size, source.memory, source.offset};
    return offset;
  }

  void give_back(std::size_t offset) {
    const std::scoped_lock lock(mutex_);
    parts_.erase(offset);
  }

  /// These launches run one after the other, whatever their streams, since all write the copies.
  void run(vkcc_queue *queue, const vkcc_module *module, const std::function<void()> &launch) {
    Device &device = *memory->device;
    const std::scoped_lock lock(mutex_);
    if (last_launch_)
      device.check(vkcc_queue_wait_for(queue, last_launch_.get()));
    for (const auto &[offset, part] : parts_)
      if (const std::shared_ptr<Allocation> source = part.source.lock())
        device.check(vkcc_buffer_copy(queue, memory->buffer.get(), offset, source->buffer.get(),
                                      part.source_offset, part.size));
    device.check(vkcc_variable_set_buffer(module, arena_variable, memory->buffer.get()));
    launch();
    vkcc_event *event = nullptr;
    device.check(vkcc_event_create(queue, &event));
    last_launch_.reset(event);
  }

  const std::shared_ptr<Allocation> memory;

private:
  struct Part {
    std::size_t size;
    std::weak_ptr<Allocation> source;
    std::size_t source_offset;
  };

  static std::size_t room_for(std::size_t size) { return size / 16 * 16 + 16; }

  std::mutex mutex_;
  std::map<std::size_t, Part> parts_;
  Owned<vkcc_event, vkcc_event_destroy> last_launch_;
};

namespace {

struct Arenas {
  std::shared_ptr<Arena> of(const std::shared_ptr<Device> &device) {
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Arena> &arena = all[device.get()];
    if (!arena)
      arena = std::make_shared<Arena>(device);
    return arena;
  }

  std::mutex mutex;
  std::map<const Device *, std::shared_ptr<Arena>> all;
};

/// The high word is like that of no address.
unsigned long long location_in_arena(const Place &place) {
  return (0x80000000ULL + place.memory->device->ordinal) << 32 | place.offset;
}

} // namespace

TextureMemory::TextureMemory(const std::shared_ptr<Device> &device, std::size_t size) {
  if (has_addresses(*device)) {
    place.memory = allocate_hidden(device, size);
    location = reinterpret_cast<unsigned long long>(place.memory->on_device);
    return;
  }
  arena_ = the<Arenas>().of(device);
  place = {arena_->memory, arena_->take(size, {})};
  location = location_in_arena(place);
}

TextureMemory::TextureMemory(const Place &linear, std::size_t size) {
  if (has_addresses(*linear.memory->device)) {
    location = reinterpret_cast<unsigned long long>(linear.memory->on_device + linear.offset);
    return;
  }
  arena_ = the<Arenas>().of(linear.memory->device);
  place = {arena_->memory, arena_->take(size, linear)};
  location = location_in_arena(place);
}

TextureMemory::~TextureMemory() {
  if (arena_)
    arena_->give_back(place.offset);
  else if (place.memory)
    forget(*place.memory);
}

void TextureMemory::write(const void *data, std::size_t size) const {
  Device &device = *place.memory->device;
  device.check(vkcc_buffer_write(nullptr, place.memory->buffer.get(), place.offset, data, size));
  device.check(vkcc_queue_wait(vkcc_device_get_queue(device.handle())));
}

bool has_texture_arena(const vkcc_module *module) {
  for (std::size_t i = 0; const vkcc_variable_info *each = vkcc_module_get_variable(module, i); ++i)
    if (std::string_view(each->name) == arena_variable)
      return true;
  return false;
}

void launch_with_arena(const std::shared_ptr<Device> &device, vkcc_queue *queue,
                       const vkcc_module *module, const std::function<void()> &launch) {
  if (has_addresses(*device))
    fail(cudaErrorNotSupported, "a file with textures or surfaces was built for descriptors, on a "
                                "device with addresses; set VKCC_DISABLE=addresses");
  the<Arenas>().of(device)->run(queue, module, launch);
}

void forget_arena_of(const Device &device) {
  const std::scoped_lock lock(the<Arenas>().mutex);
  the<Arenas>().all.erase(&device);
}

} // namespace vkcc::cudart
