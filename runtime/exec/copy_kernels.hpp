// Copies by kernels of the runtime's own. NVIDIA's driver gives Vulkan's copies to engines that are
// made for the bus: they have a fifth of the memory's speed or less, and are slow to start each
// row.
#pragma once

#include "exec/batch.hpp"

namespace vkcc::rt {

class CopyKernels {
public:
  /// The device must have addresses.
  CopyKernels(std::shared_ptr<Context> context, DiskCache cache)
      : context_(std::move(context)), cache_(std::move(cache)) {}

  /// Whether they can do the copy, and are faster. The ranges are the first rows.
  bool suit(const Range &to, const Range &from, const Rows &rows) const;
  std::vector<Dispatch> plan(const Range &to, const Range &from, const Rows &rows);

private:
  std::shared_ptr<const Pipeline> pipeline(std::uint64_t unit);

  std::shared_ptr<Context> context_;
  DiskCache cache_;
  std::mutex mutex_;
  /// By the bytes that an invocation moves at a time.
  std::map<std::uint64_t, std::shared_ptr<const Pipeline>> pipelines_;
};

} // namespace vkcc::rt
