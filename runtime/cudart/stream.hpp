// A stream is a queue of librt-vk, with a *backlog* in front of it.
//
// Work for the device goes straight to the queue. What the host has to do in its turn (a host
// function, or a wait for another device) starts the backlog, and all later work joins that until a
// thread has worked it off. So no call waits that CUDA documents as asynchronous.
#pragma once

#include "cudart/device.hpp"

#include <condition_variable>
#include <deque>
#include <functional>

namespace vkcc::cudart {

struct Capture;
struct Node;

/// A point in a stream. It is *issued* once it has left the backlog.
class Marker {
public:
  explicit Marker(std::shared_ptr<Device> owner) : device(std::move(owner)) {}

  void issue(vkcc_queue *queue);
  bool is_issued() const { return issued_; }
  /// Waits until it is issued.
  vkcc_event *event() const;
  void wait() const { device->check(vkcc_event_wait(event())); }
  bool is_reached() const;

  const std::shared_ptr<Device> device;

private:
  Owned<vkcc_event, vkcc_event_destroy> event_;
  std::atomic<bool> issued_ = false;
};

/// A place in a graph that is being captured. The mutex of capture.hpp guards a stream's.
struct CapturePoint {
  std::shared_ptr<Capture> capture; ///< null outside one
  std::vector<Node *> after;
};

class Stream : public std::enable_shared_from_this<Stream> {
public:
  Stream(std::shared_ptr<Device> owner, unsigned stream_flags, int rank, bool legacy = false);

  vkcc_queue *queue() const { return queue_.get(); }
  /// Whether it and the legacy stream wait for each other.
  bool blocks() const { return (flags & cudaStreamNonBlocking) == 0; }

  /// Runs `body`, which submits work, after the waits that the legacy stream's rules demand.
  template <class Body> void in_order(const Body &body) {
    device->order(*this);
    const auto count = [](Stream *self) { ++self->work_; };
    const std::unique_ptr<Stream, decltype(count)> at_exit(this);
    body();
  }

  /// Runs `task`, which gives the queue commands, at once if there is no backlog. Returns whether.
  template <class Task> bool try_submit(const Task &task) {
    const std::scoped_lock lock(mutex_);
    if (!backlog_.empty())
      return false;
    task();
    flush_soon();
    return true;
  }
  /// The same, or else later.
  template <class Task> void submit(Task task) {
    if (!try_submit(task))
      defer(std::move(task));
  }
  /// Runs `task` on the backlog's thread, where it may wait. Its error breaks the device. What the
  /// task itself gives the stream runs at once, before the rest of the backlog.
  void defer(std::function<void()> task);

  std::shared_ptr<Marker> mark();
  void wait_for(const std::shared_ptr<Marker> &marker);
  /// Waits for the work of `other`, unless `known` says that it has already.
  void follow(Stream &other, std::uint64_t &known);

  void flush();
  void wait_for_backlog();
  void synchronize();
  /// Fails with cudaErrorNotReady while there is work.
  void query();

  const std::shared_ptr<Device> device;
  const unsigned flags;
  const int priority;
  const bool is_legacy;
  const unsigned long long id;
  /// Counts of work, for `follow`. The device guards them.
  std::uint64_t followed_by_legacy = 0, followed_of_legacy = 0;
  CapturePoint captured;

private:
  void flush_soon();
  void work_off_backlog();

  Owned<vkcc_queue, vkcc_queue_destroy> queue_;
  std::mutex mutex_;
  std::condition_variable backlog_emptied_;
  /// The task that is running stays at the front.
  std::deque<std::function<void()>> backlog_;
  std::atomic<bool> unflushed_ = false;
  /// How much work has been submitted, and how much of it the host has seen end.
  std::atomic<std::uint64_t> work_ = 0, finished_ = 0;
};

struct Event {
  Event(std::shared_ptr<Device> owner, unsigned event_flags)
      : device(std::move(owner)), flags(event_flags) {}

  std::shared_ptr<Device> device;
  unsigned flags;
  std::mutex mutex;
  std::shared_ptr<Marker> marker; ///< null until it is recorded
  CapturePoint captured;

  std::shared_ptr<Marker> last() {
    const std::scoped_lock lock(mutex);
    return marker;
  }
};

/// Resolves the default streams too. The stream's device has not failed.
std::shared_ptr<Stream> stream_of(cudaStream_t handle);
std::shared_ptr<Event> event_of(cudaEvent_t handle);

/// Whether the null stream is the thread's own in the call that this thread is making.
bool &default_is_per_thread();

/// Ends the thread that starts the work which no wait has started.
void stop_flushing();

/// Exists only in a program that links the code for new streams or per-thread ones. Any other needs
/// one of the device's queues, and starts sooner: NVIDIA's driver takes 30 ms for each.
extern const bool makes_streams;

} // namespace vkcc::cudart
