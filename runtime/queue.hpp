// An in-order queue of commands on allocations, sent to the device in batches.
#pragma once

#include "batch.hpp"

namespace vkcc::rt {

/// The number of a batch. Reaching it means that it and all before it have run.
using Ticket = std::uint64_t;

class Queue {
public:
  Queue(std::shared_ptr<Allocator> allocator, HardwareQueue &hardware, std::shared_ptr<Log> log,
        Settings settings);
  ~Queue();

  void dispatch(const Dispatch &dispatch);
  void copy(const Range &to, const Range &from);
  /// `pattern` divides `to`.
  void fill(const Range &to, std::span<const std::byte> pattern);
  void write(const Range &to, const std::byte *data);
  /// Waits.
  void read(const Range &from, std::byte *data);
  Ticket stamp(const std::shared_ptr<std::uint64_t> &ticks);
  /// Holds `object` until everything queued so far has run.
  void keep(const std::shared_ptr<const void> &object);
  /// Later commands run after `other` has reached `ticket`.
  void follow(Queue &other, Ticket ticket);

  /// For everything queued so far.
  Ticket ticket();
  void flush();
  bool reached(Ticket ticket);
  /// Kernels' failures are left for `raise`.
  void wait(Ticket ticket);
  void wait() { wait(ticket()); }
  /// Throws the first failure of a kernel since the last call.
  void raise();
  /// Waits, and makes a warning of any failure.
  void drain() noexcept;

private:
  using Lock = std::unique_lock<std::mutex>;

  template <class Command> Ticket record(const Command &command);
  Batch &open(Lock &lock);
  void submit(VkSemaphore signal = VK_NULL_HANDLE);
  void wait(Lock &lock, Ticket ticket);
  VkResult await(VkFence fence) const;
  void retire_finished();
  void retire_first(VkResult result);
  void require_working() const;
  bool idle();

  std::shared_ptr<Allocator> allocator_;
  Context &context_;
  HardwareQueue &hardware_;
  std::shared_ptr<Log> log_;
  Settings settings_;

  std::mutex mutex_;
  Ticket last_ = 0;
  Ticket reached_ = 0;
  std::shared_ptr<Batch> open_;
  std::deque<std::shared_ptr<Batch>> running_;
  std::vector<std::shared_ptr<Batch>> spare_;
  std::optional<Failure> kernel_failure_;
  /// Commands were lost, so nothing after them can be trusted.
  std::optional<Failure> broken_;
};

} // namespace vkcc::rt
