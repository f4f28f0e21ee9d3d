// One launch: checked and packed once, and then run any number of times.
#pragma once

#include "buffer.hpp"

namespace vkcc::rt {
class Stream;
} // namespace vkcc::rt

struct vkcc_buffer {
  std::shared_ptr<vkcc::rt::Buffer> buffer;
  std::shared_ptr<vkcc::rt::Stream> default_stream;
};

namespace vkcc::rt {

class Launch {
public:
  Launch(Device &device, const vkcc_kernel &kernel, const vkcc_grid &grid,
         std::span<const vkcc_arg> args);

  /// Converts the buffers that need it, and queues the dispatch.
  void run(Queue &queue) const;

private:
  /// What one pointer slot points to.
  struct Target {
    std::shared_ptr<Buffer> buffer; ///< null for a null pointer or an address that is not ours
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    bool stored = false;      ///< it came as an address, so `offset` is a stored one
    bool interior = false;    ///< the kernel may access memory before it
    bool overwritten = false; ///< the whole buffer, and the kernel reads none of it
  };

  void set_arguments(std::span<const vkcc_arg> args);
  Target find_target(const Slot &slot, const vkcc_arg &arg) const;
  Target view(vkcc_buffer *handle, std::uint64_t offset, std::uint64_t size) const;
  void check_conflicts() const;
  Groups choose_workgroup(const vkcc_grid &grid) const;
  void set_groups(const vkcc_grid &grid, const Groups &workgroup);
  Constants constants(const vkcc_grid &grid, const Groups &workgroup) const;

  void place_target(Queue &queue, const Slot &slot, const Target &target, std::byte *block,
                    Dispatch &dispatch) const;
  std::uint64_t place(const Range &range, std::int32_t binding, Dispatch &dispatch) const;

  Device *device_;
  std::shared_ptr<const Entry> entry_;
  bool descriptors_ = false;
  std::shared_ptr<const Pipeline> pipeline_; ///< null for an empty grid
  std::vector<std::byte> block_;
  std::vector<Target> targets_; ///< one for each slot
  Groups groups_{};
  Target indirect_;
};

} // namespace vkcc::rt
