// Decides how many workgroups of a launch may be on the device at once, and supplies
// the memory that they need meanwhile.
#include "exec/launch.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace vkcc::rt {
namespace {

/// The more invocations run at once, the better a GPU hides the waits for their local variables.
/// They get one part in so many of its memory.
constexpr std::uint64_t scratch_share = 16;
/// A kernel indexes it with 32 bits.
constexpr std::uint64_t most_scratch_bytes = 2ULL << 30;

Range zeroed_counters(Device &device, Queue &queue) {
  const Range counters = device.allocator().allocate(Place::device, 16);
  queue.fill(counters, std::array<std::byte, 4>{});
  return counters;
}

/// For --check=bounds; docs/abi.md has the format.
Range list_buffers(Device &device, Queue &queue) {
  std::vector<Allocator::Extent> list = device.allocator().live();
  list.insert(list.begin(), Allocator::Extent{});
  list.resize(std::bit_ceil(list.size()), {UINT64_MAX, UINT64_MAX});
  // The program's own Vulkan buffers have addresses that we do not know.
  list.front().end = device.context().shared ? 0 : list.size();
  const std::span bytes = std::as_bytes(std::span(list));
  const Range range = device.allocator().allocate(Place::device, bytes.size());
  queue.write(range, bytes.data());
  return range;
}

} // namespace

std::uint32_t Device::resident_groups(std::uint32_t invocations, std::uint64_t shared_bytes) const {
  // Vulkan does not tell how many registers a kernel takes. This many invocations fit on a unit
  // even with the most that NVIDIA's compiler gives them.
  constexpr std::uint64_t certain_invocations = 256;
  // Of the CPU drivers, only lavapipe gives each workgroup a thread, and only if it has one a core.
  const bool has_threads =
      context().driver_id == VK_DRIVER_ID_MESA_LLVMPIPE && !std::getenv("LP_NUM_THREADS");
  if (!has("forward-progress") || (info().kind == VKCC_DEVICE_CPU && !has_threads))
    return 1;
  const std::uint64_t by_registers = certain_invocations / round_up(std::max(invocations, 1U), 32);
  const std::uint64_t by_shared =
      info().max_shared_bytes / std::max<std::uint64_t>(shared_bytes, 1);
  const std::uint64_t each = info().kind == VKCC_DEVICE_CPU ? 1 : std::min(by_registers, by_shared);
  return std::max(info().compute_units, 1U) * std::max<std::uint64_t>(each, 1);
}

void Device::dispatch_alone(Queue &queue, const Dispatch &dispatch) {
  const std::scoped_lock lock(alone_mutex_);
  if (const std::shared_ptr<Queue> other = last_alone_.first.lock())
    queue.follow(*other, last_alone_.second);
  queue.dispatch(dispatch);
  last_alone_ = {queue.weak_from_this(), queue.ticket()};
}

void Launch::limit_groups(const Groups &workgroup) {
  const abi::Kernel &kernel = entry_->kernel;
  const vkcc_device_info &device = device_->info();
  const std::uint32_t invocations = workgroup[0] * workgroup[1] * workgroup[2];
  const std::uint64_t all =
      indirect_.buffer
          ? UINT32_MAX
          : std::min<std::uint64_t>(std::uint64_t{groups_[0]} * groups_[1], UINT32_MAX) *
                groups_[2];
  const std::uint32_t resident =
      device_->resident_groups(invocations, kernel.shared_size + dynamic_shared_);
  const std::uint64_t local_bytes = std::uint64_t{kernel.scratch_size} * invocations;
  const std::uint64_t shadow_bytes =
      kernel.shadow_size + kernel.shadow_factor * round_up(dynamic_shared_, 4);
  const std::uint64_t group_bytes = local_bytes + kernel.shared_scratch_size + shadow_bytes;
  const bool on_cpu = device.kind == VKCC_DEVICE_CPU;
  if (cooperative_ && all > resident)
    fail(VKCC_ERROR_LIMIT, "a cooperative launch has ", all, " workgroups, and only ", resident,
         " are sure to run at once");

  // A CPU starts workgroups in any order, and reads a vector in parts. One at a time is always
  // safe.
  if (!cooperative_ && kernel.waits != abi::Waits::never &&
      (on_cpu || !device_->has("forward-progress")))
    most_groups_ = kernel.waits == abi::Waits::for_words ? resident : 1;
  if (group_bytes == 0)
    return;
  if (!cooperative_)
    most_groups_ = std::clamp<std::uint64_t>(
        std::min<std::uint64_t>(on_cpu ? 4 * device.compute_units : UINT32_MAX,
                                std::min(std::bit_floor(device.memory_bytes / scratch_share),
                                         device.max_binding_bytes) /
                                    group_bytes),
        1, most_groups_);
  scratch_bytes_ = std::min(all, most_groups_) * group_bytes;
  shared_start_ = std::min(all, most_groups_) * local_bytes;
  shadow_start_ = scratch_bytes_ - std::min(all, most_groups_) * shadow_bytes;
  if (scratch_bytes_ > most_scratch_bytes)
    fail(VKCC_ERROR_LIMIT, "its local variables take ", scratch_bytes_,
         " bytes at once, past the limit of 2 GiB");
}

Range Launch::supply(Queue &queue, const Slot &slot) const {
  const auto scratch_from = [&](std::uint64_t start) {
    return scratch_bytes_ == 0 ? Range{}
                               : queue.scratch(scratch_bytes_).part(start, scratch_bytes_ - start);
  };
  switch (supply_of(slot)) {
  case abi::Supply::scratch:
    return scratch_from(0);
  case abi::Supply::shared:
    return scratch_from(shared_start_);
  case abi::Supply::shadow:
    return scratch_from(shadow_start_);
  case abi::Supply::tables:
    return device_->tables(queue, *module_, entry_->variant);
  case abi::Supply::buffers:
    return list_buffers(*device_, queue);
  case abi::Supply::grid:
    return cooperative_ ? zeroed_counters(*device_, queue) : Range{};
  default:
    return {};
  }
}

} // namespace vkcc::rt
