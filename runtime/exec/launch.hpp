// One launch: checked and packed once, and then run any number of times.
#pragma once

#include "exec/variables.hpp"

namespace vkcc::rt {
class Stream;
} // namespace vkcc::rt

struct vkcc_buffer {
  std::shared_ptr<vkcc::rt::Buffer> buffer;
  std::shared_ptr<vkcc::rt::Stream> default_stream;
};

namespace vkcc::rt {

/// For `within`.
inline auto in_argument(const Slot &slot) {
  return [&slot] { return text("argument '", slot.name, "'"); };
}

class Launch {
public:
  Launch(Device &device, Variables &variables, const vkcc_kernel &kernel, const vkcc_grid &grid,
         std::span<const vkcc_arg> args);

  /// Converts the buffers that need it, and queues the dispatch.
  void run(Queue &queue) const;

private:
  /// What one pointer slot points to.
  struct Target {
    std::shared_ptr<Buffer> buffer; ///< null for a null pointer or an address that is not ours
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    bool stored = false;             ///< it came as an address, so `offset` is a stored one
    bool interior = false;           ///< the kernel may access memory before it
    bool aligned = false;            ///< to 16 bytes
    const Type *reduction = nullptr; ///< whose identity fills it first
  };

  // In arguments.cpp.
  void set_arguments(Variables &variables, std::span<const vkcc_arg> args);
  void set_argument(const vkcc_field &parameter, const vkcc_arg &arg);
  void set_local(const Type &type, const vkcc_arg &arg, std::byte *stored);
  void copy_constants();
  Target find_target(const Slot &slot, const vkcc_arg &arg) const;
  Target view(vkcc_buffer *handle, std::uint64_t offset, std::uint64_t size) const;
  void check_conflicts() const;
  bool lie_apart() const;
  bool may_reach_large_buffer() const;

  // In residence.cpp.
  void limit_groups(const Groups &workgroup);
  Range supply(Queue &queue, const Slot &slot) const;
  abi::Supply supply_of(const Slot &slot) const {
    return entry_->kernel.parameters[slot.parameter].supply;
  }

  const Entry &choose_version(const Program &program, const Groups &workgroup) const;
  Groups choose_workgroup(const vkcc_grid &grid) const;
  void set_groups(const vkcc_grid &grid, const Groups &workgroup);
  Constants constants(const vkcc_grid &grid, const Groups &workgroup) const;
  void choose_pipeline();

  void dispatch(Queue &queue) const;
  Use use_of(const Slot &slot, const Target &target) const;
  void place_target(Queue &queue, const Slot &slot, const Target &target, std::byte *block,
                    Dispatch &dispatch) const;
  std::uint64_t place(const Range &range, std::int32_t binding, Dispatch &dispatch) const;

  Device *device_;
  const Module *module_; ///< kept alive by `entry_`
  Program *program_;     ///< likewise
  std::shared_ptr<const Entry> entry_;
  bool descriptors_ = false;
  Constants constants_;
  /// Null for an empty grid, and until the block has the values of `copied_`.
  std::shared_ptr<const Pipeline> pipeline_;
  std::vector<std::byte> block_;
  std::vector<Target> targets_; ///< one for each slot
  /// The constants that travel in the block, each with the index of its parameter. A recorded
  /// launch must see their later values, so they are read when it runs.
  std::vector<std::pair<std::size_t, std::shared_ptr<Variable>>> copied_;
  std::uint64_t dynamic_shared_ = 0; ///< bytes, those of local accessors included
  Groups groups_{};
  Target indirect_;
  bool cooperative_ = false;
  std::uint64_t most_groups_ = UINT64_MAX; ///< in one dispatch
  std::uint64_t scratch_bytes_ = 0;
  std::uint64_t shared_start_ = 0; ///< in the scratch space, after the local variables
  std::uint64_t shadow_start_ = 0; ///< and after those
};

} // namespace vkcc::rt
