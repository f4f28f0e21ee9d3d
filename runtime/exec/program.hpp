// A kernel on one device: the variant that it runs, and that variant's pipelines.
#pragma once

#include "exec/probes.hpp"
#include "vulkan/driver_faults.hpp"

#include <algorithm>

namespace vkcc::rt {

/// What a launch needs to know about a device.
struct Abilities {
  std::shared_ptr<Context> context;
  Features features; ///< the context's, less what the probes found broken
  Probes probes;
  DriverFaults faults;
  vkcc_device_info info{};
};

/// The best variant that the device can run, or null.
const Entry *best_entry(const vkcc_kernel &kernel, const Abilities &device);

class Program {
public:
  /// Chooses the best variant, or says why the device can run none.
  Program(const vkcc_kernel &kernel, const Abilities &device, const DiskCache &cache);

  /// The best version that assumes nothing of a launch. All versions take its arguments.
  const Entry &entry() const { return *versions_.back(); }
  /// The best version whose assumptions hold. `lie_apart` is called only if one has any.
  template <class Test> const Entry &version(Test lie_apart) const {
    return **std::ranges::find_if(
        versions_, [&](const Entry *each) { return !each->kernel.apart || lie_apart(); });
  }
  /// The best version for buffers of 4 GiB and more, or null.
  const Entry *wide_version() const { return wide_; }
  /// Builds it at first use. `constants` start with the workgroup's size.
  std::shared_ptr<const Pipeline> pipeline(const Entry &entry, const Constants &constants);

private:
  const Abilities &device_;
  const DiskCache &cache_;
  /// Those of one variant that the device can run, from the best to the first with no assumption.
  std::vector<const Entry *> versions_;
  const Entry *wide_ = nullptr;
  std::mutex mutex_;
  std::map<const Entry *, std::map<Constants, std::shared_ptr<const Pipeline>>> pipelines_;
};

} // namespace vkcc::rt
