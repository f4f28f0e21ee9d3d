// A kernel on one device: the variant that it runs, and that variant's pipelines.
#pragma once

#include "exec/log.hpp"
#include "exec/steady_arguments.hpp"
#include "exec/tailor.hpp"

#include <algorithm>

namespace vkcc::rt {

/// The best variant that the device can run, or null.
const Entry *best_entry(const vkcc_kernel &kernel, const Abilities &device);

class Program {
public:
  /// Chooses the best variant, or says why the device can run none.
  Program(const vkcc_kernel &kernel, const Abilities &device, const DiskCache &cache, Log &log);

  /// The best version that assumes nothing of a launch. All versions take its arguments.
  const Entry &entry() const { return *versions_.back(); }
  /// The best version whose assumptions hold. `lie_apart` is called only if one has any.
  template <class Test> const Entry &version(std::uint32_t invocations, Test lie_apart) const {
    return **std::ranges::find_if(versions_, [&](const Entry *each) {
      return suits(*each, invocations) && (!each->kernel.apart || lie_apart());
    });
  }
  /// The best version for buffers of 4 GiB and more, or null.
  const Entry *wide_version(std::uint32_t invocations) const;
  /// `best`, or a plainer version where the driver spills much less with that. `constants` are as
  /// below, and `free_shared` is the shared memory left beside the launch's own.
  const Entry &leanest(const Entry &best, const Constants &constants, std::uint64_t free_shared);
  /// Adds the arguments in `block` that have kept their values to `constants`.
  void fix_arguments(const Entry &entry, std::span<const std::byte> block, Constants &constants);
  /// Builds it at first use. `constants` start with the workgroup's size.
  std::shared_ptr<const Pipeline> pipeline(const Entry &entry, const Constants &constants);

private:
  /// Matrix units need full subgroups.
  bool suits(const Entry &entry, std::uint32_t invocations) const;

  const Abilities &device_;
  const DiskCache &cache_;
  Log &log_;
  /// Those of one variant that the device can run, from the best to the first with no assumption.
  std::vector<const Entry *> versions_;
  std::vector<const Entry *> wide_;
  /// The best one that emulates warps, if those above do not.
  const Entry *emulated_ = nullptr;
  std::mutex mutex_;
  std::map<const Entry *, std::map<Constants, std::shared_ptr<const Pipeline>>> pipelines_;
  std::map<const Entry *, SteadyArguments> arguments_;
};

} // namespace vkcc::rt
