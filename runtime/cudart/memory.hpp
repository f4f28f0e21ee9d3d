// The memory that the runtime knows, by address. No two allocations overlap, on any devices.
#pragma once

#include "cudart/device.hpp"

namespace vkcc::cudart {

using Buffer = Owned<vkcc_buffer, vkcc_buffer_destroy>;

enum class Memory : std::uint8_t { device, pinned, managed, registered };

/// Pools only keep the books. librt-vk does the reuse.
struct Pool {
  int ordinal = 0;
  bool is_default = false;
  std::atomic<std::uint64_t> used = 0, most_used = 0, release_threshold = 0;
  std::array<std::atomic<int>, 3> reuse{1, 1, 1};
};

/// The books of the memory that graphs allocate on a device.
std::shared_ptr<Pool> graph_pool(int ordinal);

struct Condition;

struct Allocation {
  ~Allocation();
  void charge_to(const std::shared_ptr<Pool> &books);

  /// What the program was given.
  std::byte *pointer() const { return on_host ? on_host : on_device; }

  std::shared_ptr<Device> device;
  Memory kind = Memory::device;
  std::size_t size = 0;
  /// Null only for registered memory that the device cannot import.
  Buffer buffer;
  std::byte *on_device = nullptr;
  std::byte *on_host = nullptr; ///< null for the device's own memory
  unsigned flags = 0;
  bool is_variable = false;
  bool is_read_only = false; ///< a const variable, whose value kernels have built in
  std::shared_ptr<Pool> pool;
  std::weak_ptr<Condition> condition; ///< of a conditional node, if this is its word
  /// While a graph owns it, it keeps its address, and freeing it only clears `is_live`.
  std::atomic<bool> in_graph = false, is_live = true;
};

/// A pointer. Without an allocation it is pageable memory of the host, or wild.
struct Place {
  std::shared_ptr<Allocation> memory;
  std::size_t offset = 0;
  std::byte *on_host = nullptr; ///< null in a device's own memory
};

Place find_place(const void *pointer);
/// Whether some host memory has another address on its device, or is not on every device.
bool has_foreign_pointers();

/// Throws the errors of cudaMalloc. The result is null for no bytes.
std::shared_ptr<Allocation> allocate(const std::shared_ptr<Device> &device, Memory kind,
                                     std::size_t size);
std::shared_ptr<Allocation> register_memory(const std::shared_ptr<Device> &device, void *pointer,
                                            std::size_t size);
std::shared_ptr<Allocation> adopt_variable(const std::shared_ptr<Device> &device, Buffer buffer,
                                           Memory kind);
/// The allocation that starts at `pointer`, if the program may free it as one of these two kinds.
std::shared_ptr<Allocation> allocation_at(const void *pointer, Memory kind, Memory other,
                                          cudaError_t otherwise = cudaErrorInvalidValue);

/// The memory itself goes with the last reference.
void forget(const Allocation &allocation);
void forget_memory_of(const Device &device);

/// Host memory for one transfer.
struct Staging {
  Staging(Device &device, std::size_t size);

  Buffer buffer;
  std::byte *data = nullptr;
};

} // namespace vkcc::cudart
