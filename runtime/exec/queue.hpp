// An in-order queue of commands on allocations, sent to the device in batches.
#pragma once

#include "exec/copy_kernels.hpp"

#include <atomic>

namespace vkcc::rt {

/// The number of a batch. Reaching it means that it and all before it have run.
using Ticket = std::uint64_t;

/// Every queue and event that comes after the kernel shares it.
struct KernelFailure {
  explicit KernelFailure(Failure what) : failure(std::move(what)) {}

  Failure failure;
  std::atomic<bool> reported = false;

  [[noreturn]] void report() {
    reported = true;
    throw Failure(failure);
  }
};

class Queue;

/// A point in a queue's commands.
struct Event {
  std::weak_ptr<Queue> queue;
  Ticket ticket = 0;
  std::shared_ptr<std::uint64_t> ticks = std::make_shared<std::uint64_t>();
  /// Once the point is reached: the first failure before it that no wait had reported.
  std::shared_ptr<KernelFailure> failure;
};

class Queue : public std::enable_shared_from_this<Queue> {
public:
  Queue(std::shared_ptr<Allocator> allocator, HardwareQueue &hardware, std::shared_ptr<Log> log,
        Settings settings, std::shared_ptr<CopyKernels> copy_kernels = nullptr);
  ~Queue();

  void dispatch(const Dispatch &dispatch);
  void copy(const Range &to, const Range &from);
  /// The ranges are the first rows.
  void copy_rows(const Range &to, const Range &from, const Rows &rows);
  Ticket prepare(const std::shared_ptr<const SampledImage> &image);
  void copy(const std::shared_ptr<const SampledImage> &to, const Range &from,
            const VkBufferImageCopy &region);
  /// `pattern` divides `to`.
  void fill(const Range &to, std::span<const std::byte> pattern);
  void write(const Range &to, const std::byte *data);
  /// Waits.
  void read(const Range &from, std::byte *data);
  /// Memory that each dispatch may use as it likes, since they run one after the other.
  Range scratch(std::uint64_t size);
  std::shared_ptr<Event> add_event();
  /// Holds `object` until everything queued so far has run.
  void keep(const std::shared_ptr<const void> &object);
  /// Later commands run after `other` has reached `ticket`.
  void follow(Queue &other, Ticket ticket);
  /// The same, and the event's failure becomes this queue's too.
  void follow(const std::shared_ptr<Event> &event);

  /// For everything queued so far.
  Ticket ticket();
  void flush();
  bool reached(Ticket ticket);
  /// Kernels' failures are left for `raise`.
  void wait(Ticket ticket);
  void wait() { wait(ticket()); }
  /// Throws the first failure of a kernel since the last call.
  void raise();
  /// The next `raise` leaves out this failure, which the program has been told of.
  void forget(const std::shared_ptr<KernelFailure> &failure);
  /// What `raise` would throw, or null.
  std::shared_ptr<KernelFailure> failure();
  /// Waits, and makes a warning of any failure.
  void drain() noexcept;

private:
  using Lock = std::unique_lock<std::mutex>;

  template <class Command> Ticket record(const Command &command);
  using Batches = std::vector<std::shared_ptr<Batch>>;

  /// The spare one that `open` will take.
  Batches::iterator next_batch();
  Batch &open(Lock &lock);
  void submit(VkSemaphore signal = VK_NULL_HANDLE);
  void wait(Lock &lock, Ticket ticket);
  VkResult await(VkFence fence) const;
  void retire_finished(Lock &lock);
  void retire_first(VkResult result);
  void require_working() const;
  bool idle();
  void copy_on_host(std::byte *to, const std::byte *from, std::uint64_t size,
                    const char *way) const;

  std::shared_ptr<Allocator> allocator_;
  Context &context_;
  HardwareQueue &hardware_;
  std::shared_ptr<Log> log_;
  Settings settings_;
  std::shared_ptr<CopyKernels> copy_kernels_; ///< null where they do not pay

  std::mutex mutex_;
  Range scratch_;
  Ticket last_ = 0;
  Ticket reached_ = 0;
  std::shared_ptr<Batch> open_;
  std::deque<std::shared_ptr<Batch>> running_;
  Batches spare_;
  std::shared_ptr<KernelFailure> kernel_failure_;
  /// This queue's events that are not reached yet, and the other queues' that its batches wait for.
  std::deque<std::shared_ptr<Event>> events_;
  std::deque<std::pair<Ticket, std::shared_ptr<Event>>> followed_;
  /// Commands were lost, so nothing after them can be trusted.
  std::optional<Failure> broken_;
};

} // namespace vkcc::rt
