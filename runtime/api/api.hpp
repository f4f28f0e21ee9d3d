// The handles of the C API, and what its functions share.
#pragma once

#include "exec/launch.hpp"

#include <functional>

/// Holds what its commands use.
struct vkcc_sequence {
  std::shared_ptr<vkcc::rt::Device> device;
  std::vector<std::function<void(vkcc::rt::Queue &)>> commands;
};

namespace vkcc::rt {

/// A queue as the program sees it: commands run, or are recorded.
class Stream {
public:
  Stream(std::shared_ptr<Device> device, std::shared_ptr<Variables> variables,
         std::shared_ptr<Queue> queue)
      : device_(std::move(device)), variables_(std::move(variables)), queue_(std::move(queue)) {}

  const std::shared_ptr<Variables> &variables() const { return variables_; }
  const std::shared_ptr<Device> &device() const { return device_; }
  /// For a command that cannot be recorded.
  const std::shared_ptr<Queue> &queue();

  template <class Command> void run(Command command) {
    if (recording()) {
      const std::scoped_lock lock(mutex_);
      if (sequence_) {
        sequence_->commands.emplace_back(std::move(command));
        return;
      }
    }
    command(*queue_);
  }

  bool recording() const { return recording_; }
  void begin_sequence();
  std::unique_ptr<vkcc_sequence> end_sequence();
  void drain() { queue_->drain(); }

private:
  std::shared_ptr<Device> device_;
  std::shared_ptr<Variables> variables_;
  std::shared_ptr<Queue> queue_;
  std::atomic<bool> recording_ = false;
  std::mutex mutex_;
  std::unique_ptr<vkcc_sequence> sequence_;
};

/// Sets the thread's message from the exception in flight.
vkcc_status current_failure() noexcept;

template <class Body> vkcc_status guard(const Body &body) noexcept {
  try {
    body();
    return VKCC_SUCCESS;
  } catch (...) {
    return current_failure();
  }
}

template <class T> T &given(T *pointer, const char *name) {
  if (!pointer)
    refuse("'", name, "' is null");
  return *pointer;
}

template <class T> std::span<T> given(T *items, std::size_t count, const char *name) {
  return {count != 0 ? &given(items, name) : items, count};
}

/// For a function whose result is `make()`, or empty after a failure.
template <class T, class Make> vkcc_status produce(T *result, const Make &make) noexcept {
  return guard([&] {
    given(result, "the place for the result") = T{};
    *result = make();
  });
}

} // namespace vkcc::rt

struct vkcc_queue {
  std::shared_ptr<vkcc::rt::Stream> stream;
  bool is_default;
};

struct vkcc_device {
  vkcc_queue queue;

  const std::shared_ptr<vkcc::rt::Device> &device() const { return queue.stream->device(); }
};
