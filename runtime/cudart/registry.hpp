// The kernels and variables that the program's objects have registered, by their host addresses.
// A module is loaded when one of its symbols is first used.
#pragma once

#include "cudart/memory.hpp"

namespace vkcc::cudart {

class Image;

/// A kernel.
class Function {
public:
  Function(std::shared_ptr<Image> image, const void *stub, const char *symbol,
           unsigned most_threads)
      : host(stub), max_threads(most_threads), image_(std::move(image)), symbol_(symbol) {}

  struct Loaded {
    const vkcc_kernel *kernel;
    const vkcc_kernel_info *info;
    /// The kernel's module, if that finds textures in an arena on this device.
    const vkcc_module *arena_user;
  };
  Loaded load(const std::shared_ptr<Device> &device);
  unsigned architecture() const;

  const void *const host;
  const unsigned max_threads; ///< from `__launch_bounds__`, or 0
  /// As the program set them; negative until it has.
  std::atomic<int> max_dynamic_shared = -1, carveout = -1;

private:
  std::shared_ptr<Image> image_;
  const char *symbol_;
  std::atomic<const vkcc_kernel *> kernel_ = nullptr;
};

std::shared_ptr<Function> function_at(const void *stub);
/// On the current device.
std::shared_ptr<Allocation> variable_at(const void *placeholder);
void forget_variables_of(const Device &device);

/// The highest that any of the program's files was compiled for, or 0.
unsigned highest_architecture();

} // namespace vkcc::cudart
