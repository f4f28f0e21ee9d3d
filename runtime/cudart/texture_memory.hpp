// The memory that kernels reach through texture and surface objects. On a device without addresses
// it is cut from an arena; <vkcc/cuda/detail/texture_records.hpp> says why.
#pragma once

#include "cudart/memory.hpp"

#include <functional>

namespace vkcc::cudart {

class Arena;

class TextureMemory {
public:
  /// Throws the errors of cudaMalloc.
  TextureMemory(const std::shared_ptr<Device> &device, std::size_t size);
  /// Lets kernels read memory that the program has allocated, as it is at each launch.
  TextureMemory(const Place &linear, std::size_t size);
  TextureMemory(const TextureMemory &) = delete;
  ~TextureMemory();

  /// Waits. Only for memory of the first kind.
  void write(const void *data, std::size_t size) const;

  /// No other has the same, on any device.
  unsigned long long location = 0;
  /// Empty for the program's memory on a device with addresses.
  Place place;

private:
  std::shared_ptr<Arena> arena_;
};

/// Whether the module's kernels may read the arena.
bool has_texture_arena(const vkcc_module *module);

/// Runs `launch`, which puts a kernel of such a module into `queue`, with the arena up to date.
void launch_with_arena(const std::shared_ptr<Device> &device, vkcc_queue *queue,
                       const vkcc_module *module, const std::function<void()> &launch);

void forget_arena_of(const Device &device);

} // namespace vkcc::cudart
