#include "cudart/stream.hpp"

#include <chrono>
#include <utility>

namespace vkcc::cudart {
namespace {

/// Sending work to the device costs as much as many launches, so launches get this long to gather.
constexpr std::chrono::microseconds gathering_time(250);

/// The stream whose backlog this thread works off.
thread_local const Stream *served = nullptr;

class Flusher {
public:
  void request(std::weak_ptr<Stream> stream) {
    const std::scoped_lock lock(mutex_);
    if (!thread_.joinable() && !stopped_)
      thread_ = std::thread([this] { run(); });
    pending_.push_back(std::move(stream));
    requested_.notify_one();
  }

  void stop() {
    std::unique_lock lock(mutex_);
    stopped_ = true;
    requested_.notify_one();
    lock.unlock();
    if (thread_.joinable())
      thread_.join();
  }

private:
  void run() {
    for (std::unique_lock lock(mutex_);; lock.lock()) {
      requested_.wait(lock, [&] { return stopped_ || !pending_.empty(); });
      if (stopped_)
        return;
      const std::vector<std::weak_ptr<Stream>> due = std::exchange(pending_, {});
      lock.unlock();
      std::this_thread::sleep_for(gathering_time);
      for (const auto &each : due)
        if (const std::shared_ptr<Stream> stream = each.lock())
          stream->flush();
    }
  }

  std::mutex mutex_;
  std::condition_variable requested_;
  std::vector<std::weak_ptr<Stream>> pending_;
  std::thread thread_;
  bool stopped_ = false;
};

unsigned long long next_stream_id() {
  static std::atomic<unsigned long long> last = 0;
  return ++last;
}

} // namespace

void Marker::issue(vkcc_queue *queue) {
  vkcc_event *made = nullptr;
  if (const cudaError_t code = attempt([&] { device->check(vkcc_event_create(queue, &made)); }))
    device->break_with(code);
  event_.reset(made);
  issued_ = true;
  issued_.notify_all();
}

vkcc_event *Marker::event() const {
  while (!issued_)
    issued_.wait(false);
  if (!event_)
    device->require_working();
  return event_.get();
}

bool Marker::is_reached() const {
  int done = 0;
  if (issued_)
    device->check(vkcc_event_is_done(event(), &done));
  if (done != 0)
    wait(); // It reports a kernel's failure.
  return done != 0;
}

Stream::Stream(std::shared_ptr<Device> owner, unsigned stream_flags, int rank, bool legacy)
    : device(std::move(owner)), flags(stream_flags), priority(rank), is_legacy(legacy),
      id(next_stream_id()) {
  vkcc_queue *made = nullptr;
  device->check(vkcc_queue_create(device->handle(), &made));
  queue_.reset(made);
}

void Stream::defer(std::function<void()> task) {
  if (served == this)
    return task();
  const std::scoped_lock lock(mutex_);
  if (backlog_.empty())
    std::thread([self = shared_from_this()] { self->work_off_backlog(); }).detach();
  backlog_.push_back(std::move(task));
}

void Stream::work_off_backlog() {
  served = this;
  for (std::unique_lock lock(mutex_); !backlog_.empty(); backlog_.pop_front()) {
    std::function<void()> &task = backlog_.front();
    lock.unlock();
    if (const cudaError_t code = attempt(task))
      device->break_with(code);
    task = nullptr;
    flush_soon();
    lock.lock();
  }
  backlog_emptied_.notify_all();
}

std::shared_ptr<Marker> Stream::mark() {
  const auto marker = std::make_shared<Marker>(device);
  submit([this, marker] { marker->issue(queue()); });
  return marker;
}

void Stream::wait_for(const std::shared_ptr<Marker> &marker) {
  const auto wait_on_device = [this, marker] {
    device->check(vkcc_queue_wait_for(queue(), marker->event()));
  };
  if (marker->device != device)
    defer([marker] { marker->wait(); });
  else if (marker->is_issued())
    submit(wait_on_device);
  else
    defer(wait_on_device);
}

void Stream::follow(Stream &other, std::uint64_t &known) {
  const std::uint64_t work = other.work_;
  if (std::exchange(known, work) != work && other.finished_ < work)
    wait_for(other.mark());
}

void Stream::flush_soon() {
  if (!unflushed_.exchange(true))
    the<Flusher>().request(weak_from_this());
}

void Stream::flush() {
  // A failure stays with the queue, for the next wait.
  if (unflushed_.exchange(false))
    vkcc_queue_flush(queue());
}

void Stream::wait_for_backlog() {
  // A host function would wait for itself.
  require(served == nullptr, cudaErrorNotPermitted);
  std::unique_lock lock(mutex_);
  backlog_emptied_.wait(lock, [&] { return backlog_.empty(); });
}

void Stream::synchronize() {
  const std::uint64_t work = work_;
  wait_for_backlog();
  device->check(vkcc_queue_wait(queue()));
  finished_ = work;
  device->require_working();
}

void Stream::query() {
  std::unique_lock lock(mutex_);
  require(backlog_.empty(), cudaErrorNotReady);
  lock.unlock();
  int done = 0;
  device->check(vkcc_queue_is_done(queue(), &done));
  require(done != 0, cudaErrorNotReady);
}

std::shared_ptr<Stream> stream_of(cudaStream_t handle) {
  if (handle == cudaStreamPerThread || (!handle && default_is_per_thread()))
    return current_device()->thread_stream();
  if (!handle || handle == cudaStreamLegacy)
    return current_device()->legacy_stream();
  current_device();
  std::shared_ptr<Stream> stream =
      the<Handles<Stream>>().get(handle, cudaErrorInvalidResourceHandle);
  stream->device->require_working();
  return stream;
}

std::shared_ptr<Event> event_of(cudaEvent_t handle) {
  current_device();
  std::shared_ptr<Event> event = the<Handles<Event>>().get(handle, cudaErrorInvalidResourceHandle);
  event->device->require_working();
  return event;
}

bool &default_is_per_thread() {
  thread_local bool per_thread = false;
  return per_thread;
}

void stop_flushing() { the<Flusher>().stop(); }

} // namespace vkcc::cudart
