// A kernel on one device: the variant that it runs, and that variant's pipelines.
#pragma once

#include "probes.hpp"

namespace vkcc::rt {

/// What a launch needs to know about a device.
struct Abilities {
  std::shared_ptr<Context> context;
  Features features; ///< the context's, less what the probes found broken
  Probes probes;
  vkcc_device_info info{};
};

/// The best variant that the device can run, or null.
const Entry *best_entry(const vkcc_kernel &kernel, const Abilities &device);

class Program {
public:
  /// Chooses the best variant, or says why the device can run none.
  Program(const vkcc_kernel &kernel, const Abilities &device, const DiskCache &cache);

  const Entry &entry() const { return entry_; }
  /// The version of `entry` for buffers that lie apart, or null.
  const Entry *apart() const { return apart_; }
  /// Builds it at first use. `constants` start with the workgroup's size.
  std::shared_ptr<const Pipeline> pipeline(const Entry &entry, const Constants &constants);

private:
  const Abilities &device_;
  const DiskCache &cache_;
  const Entry &entry_;
  const Entry *apart_ = nullptr;
  std::mutex mutex_;
  std::array<std::map<Constants, std::shared_ptr<const Pipeline>>, 2> pipelines_; ///< by `apart`
};

} // namespace vkcc::rt
