#include "cudart/memory.hpp"

#include <algorithm>
#include <optional>

namespace vkcc::cudart {
namespace {

class Table {
public:
  Place find(const void *pointer) {
    auto *const wanted = static_cast<std::byte *>(const_cast<void *>(pointer));
    const std::scoped_lock lock(mutex_);
    const auto after = starts_.upper_bound(wanted);
    if (after != starts_.begin()) {
      const auto &[start, memory] = *std::prev(after);
      if (const std::size_t offset = wanted - start; offset < memory->size)
        return {memory, offset, memory->on_host ? memory->on_host + offset : nullptr};
    }
    return {nullptr, 0, wanted};
  }

  /// Returns false if it overlaps another.
  bool add(const std::shared_ptr<Allocation> &memory) {
    const std::scoped_lock lock(mutex_);
    if (overlaps(memory->on_host, memory->size) || overlaps(memory->on_device, memory->size))
      return false;
    for (std::byte *start : {memory->on_host, memory->on_device})
      if (start)
        starts_.emplace(start, memory);
    has_foreign = has_foreign ||
                  memory->device->ordinal != first_ordinal_.value_or(memory->device->ordinal) ||
                  (memory->on_host && memory->on_host != memory->on_device);
    first_ordinal_ = memory->device->ordinal;
    return true;
  }

  void remove(const Allocation &memory) {
    const std::scoped_lock lock(mutex_);
    for (std::byte *start : {memory.on_host, memory.on_device})
      if (const auto found = starts_.find(start);
          found != starts_.end() && found->second.get() == &memory)
        starts_.erase(found);
  }

  void remove_all_of(const Device &device) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(starts_,
                  [&](const auto &entry) { return entry.second->device.get() == &device; });
  }

  std::atomic<bool> has_foreign = false;

private:
  bool overlaps(std::byte *start, std::size_t size) const {
    const auto after = start ? starts_.lower_bound(start + size) : starts_.begin();
    return after != starts_.begin() &&
           std::prev(after)->first + std::prev(after)->second->size > start;
  }

  std::mutex mutex_;
  std::map<std::byte *, std::shared_ptr<Allocation>> starts_;
  std::optional<int> first_ordinal_;
};

vkcc_status create(const Device &device, std::size_t size, std::uint32_t flags, Buffer &buffer) {
  vkcc_buffer *made = nullptr;
  const vkcc_status status =
      vkcc_buffer_create(device.handle(), VKCC_TYPE_BYTES, 1, size, flags | VKCC_BUFFER_RAW, &made);
  buffer.reset(made);
  return status;
}

std::byte *mapped(Device &device, const Buffer &buffer) {
  void *data = nullptr;
  device.check(vkcc_buffer_map(buffer.get(), &data));
  return static_cast<std::byte *>(data);
}

std::shared_ptr<Allocation> describe(const std::shared_ptr<Device> &device, Memory kind,
                                     Buffer buffer) {
  auto memory = std::make_shared<Allocation>();
  memory->device = device;
  memory->kind = kind;
  memory->size = vkcc_buffer_get_size(buffer.get());
  if (kind == Memory::device)
    device->allocated_bytes += memory->size;
  std::uint64_t address = 0;
  if (buffer)
    device->check(vkcc_buffer_get_address(buffer.get(), 0, &address));
  memory->on_device = reinterpret_cast<std::byte *>(address);
  if (kind == Memory::managed)
    device->has_managed_memory = true;
  if (kind == Memory::pinned || kind == Memory::managed)
    memory->on_host = mapped(*device, buffer);
  memory->buffer = std::move(buffer);
  return memory;
}

Buffer create_for(Device &device, Memory kind, std::size_t size) {
  if (size > device.info().max_buffer_bytes && size <= device.info().memory_bytes)
    fail(cudaErrorMemoryAllocation,
         std::string(device.info().name) + " cannot allocate more than " +
             std::to_string(device.info().max_buffer_bytes) + " bytes at once");
  require(size <= device.info().max_buffer_bytes, cudaErrorMemoryAllocation);
  Buffer buffer;
  vkcc_status status =
      create(device, size, kind == Memory::device ? 0 : VKCC_BUFFER_UNIFIED, buffer);
  // Copies do not need the one address, and a launch translates its parameters.
  if (status == VKCC_ERROR_UNSUPPORTED && kind == Memory::pinned)
    status = create(device, size, VKCC_BUFFER_PINNED, buffer);
  device.check(status);
  return buffer;
}

} // namespace

std::shared_ptr<Pool> graph_pool(int ordinal) {
  struct All {
    std::mutex mutex;
    std::map<int, std::shared_ptr<Pool>> pools;
  };
  const std::scoped_lock lock(the<All>().mutex);
  return the<All>().pools.try_emplace(ordinal, std::make_shared<Pool>()).first->second;
}

void Allocation::charge_to(const std::shared_ptr<Pool> &books) {
  pool = books;
  pool->most_used = std::max<std::uint64_t>(pool->used += size, pool->most_used);
}

Allocation::~Allocation() {
  if (kind == Memory::device)
    device->allocated_bytes -= size;
}

Place find_place(const void *pointer) { return the<Table>().find(pointer); }

bool has_foreign_pointers() { return the<Table>().has_foreign; }

std::shared_ptr<Allocation> allocate(const std::shared_ptr<Device> &device, Memory kind,
                                     std::size_t size) {
  if (size == 0)
    return nullptr;
  // Each device counts its addresses by itself. Those that another has are held, with more and
  // more after them, until the driver gives one that is free.
  std::vector<std::shared_ptr<Allocation>> held;
  for (std::size_t skipped = size;; skipped = std::min<std::size_t>(2 * skipped, 1 << 30)) {
    std::shared_ptr<Allocation> memory = describe(device, kind, create_for(*device, kind, size));
    if (the<Table>().add(memory))
      return memory;
    held.push_back(std::move(memory));
    held.push_back(describe(device, kind, create_for(*device, kind, skipped)));
  }
}

std::shared_ptr<Allocation> register_memory(const std::shared_ptr<Device> &device, void *pointer,
                                            std::size_t size) {
  // Without an import, the host does the copies, and kernels cannot reach it.
  vkcc_buffer *imported = nullptr;
  vkcc_buffer_import(device->handle(), pointer, size, &imported);
  std::shared_ptr<Allocation> memory = describe(device, Memory::registered, Buffer(imported));
  memory->on_host = static_cast<std::byte *>(pointer);
  memory->size = size;
  require(the<Table>().add(memory), cudaErrorHostMemoryAlreadyRegistered);
  return memory;
}

std::shared_ptr<Allocation> adopt_variable(const std::shared_ptr<Device> &device, Buffer buffer,
                                           Memory kind) {
  std::shared_ptr<Allocation> memory = describe(device, kind, std::move(buffer));
  memory->is_variable = true;
  // If another device has the address, only the functions that take a symbol can reach it.
  the<Table>().add(memory);
  return memory;
}

std::shared_ptr<Allocation> allocation_at(const void *pointer, Memory kind, Memory other,
                                          cudaError_t otherwise) {
  const std::shared_ptr<Allocation> memory = find_place(pointer).memory;
  require(memory && memory->pointer() == pointer && !memory->is_variable && memory->is_live &&
              (memory->kind == kind || memory->kind == other),
          otherwise);
  return memory;
}

void forget(const Allocation &allocation) {
  the<Table>().remove(allocation);
  if (allocation.pool)
    allocation.pool->used -= allocation.size;
}

void forget_memory_of(const Device &device) { the<Table>().remove_all_of(device); }

Staging::Staging(Device &device, std::size_t size) {
  device.check(create(device, size, VKCC_BUFFER_PINNED, buffer));
  data = mapped(device, buffer);
}

} // namespace vkcc::cudart
