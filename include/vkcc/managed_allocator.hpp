// Memory with one pointer for the host and a device. docs/single-source.md is the manual.
#pragma once

#include "runtime.hpp"

#include <atomic>
#include <map>

namespace vkcc {
namespace detail {

struct ManagedBuffers {
  std::mutex mutex;
  std::map<const void *, Buffer<std::byte>> by_address;
  std::atomic<std::size_t> count = 0;

  /// It is never destroyed, since a global vector may be destroyed later.
  static ManagedBuffers &all() {
    static auto &buffers = *new ManagedBuffers;
    return buffers;
  }
};

} // namespace detail

template <class T> class managed_allocator {
public:
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  managed_allocator(Device device = Device::latest()) : device_(std::move(device)) {}
  template <class U>
  managed_allocator(const managed_allocator<U> &other) : device_(other.device()) {}
  /// A container that was moved from can still allocate.
  managed_allocator(const managed_allocator &) = default;
  managed_allocator &operator=(const managed_allocator &) = default;

  T *allocate(std::size_t count) const {
    static_assert(alignof(T) <= 256, "managed memory is aligned to 256 bytes");
    if (count > SIZE_MAX / sizeof(T))
      throw std::bad_array_new_length();
    Buffer<std::byte> buffer(device_, count * sizeof(T), Memory::unified);
    void *memory = buffer.map().data();
    auto &all = detail::ManagedBuffers::all();
    const std::scoped_lock lock(all.mutex);
    all.by_address.emplace(memory, std::move(buffer));
    ++all.count;
    return static_cast<T *>(memory);
  }

  void deallocate(T *memory, std::size_t) const {
    auto &all = detail::ManagedBuffers::all();
    const std::scoped_lock lock(all.mutex);
    all.count -= all.by_address.erase(static_cast<const void *>(memory));
  }

  const Device &device() const { return device_; }
  template <class U> bool operator==(const managed_allocator<U> &other) const {
    return device_.handle() == other.device().handle();
  }

private:
  Device device_;
};

template <class T> using managed_vector = std::vector<T, managed_allocator<T>>;

} // namespace vkcc
