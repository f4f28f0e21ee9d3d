#include "exec/queue.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace vkcc::rt {
namespace {

/// Bounds the memory of a program that launches without waiting.
constexpr std::size_t most_running = 16;
constexpr std::uint64_t staging_bytes = 4 << 20;
/// Sleeping on a fence adds about 25 microseconds, which only short waits notice.
constexpr std::chrono::milliseconds polling_time(2);

} // namespace

Queue::Queue(std::shared_ptr<Allocator> allocator, HardwareQueue &hardware,
             std::shared_ptr<Log> log, Settings settings, std::shared_ptr<CopyKernels> copy_kernels)
    : allocator_(std::move(allocator)), context_(*allocator_->context()), hardware_(hardware),
      log_(std::move(log)), settings_(std::move(settings)), copy_kernels_(std::move(copy_kernels)) {
}

Queue::~Queue() {
  if (!broken_)
    drain();
  if (running_.empty())
    return;
  if (await(running_.back()->fence()) == VK_TIMEOUT) {
    // Vulkan cannot stop a kernel. What it uses has to stay until the process ends.
    static std::mutex mutex;
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): freeing it instead would be worse.
    static auto *abandoned = new std::vector<std::shared_ptr<Batch>>;
    const std::scoped_lock lock(mutex);
    abandoned->insert(abandoned->end(), running_.begin(), running_.end());
  } else {
    const std::scoped_lock lock(hardware_.mutex);
    vkQueueWaitIdle(hardware_.handle);
  }
}

void Queue::drain() noexcept {
  try {
    wait();
    if (const auto last = failure(); last && !last->reported.exchange(true))
      log_->send(VKCC_MESSAGE_WARNING, text("no wait saw this failure: ", last->failure.what()));
  } catch (const std::exception &) {
    return; // The program has been told of a failure that lasts.
  }
}

void Queue::require_working() const {
  if (broken_)
    throw Failure(*broken_);
  if (context_.lost)
    fail(VKCC_ERROR_DEVICE_LOST, "the device was lost");
}

Queue::Batches::iterator Queue::next_batch() {
  // Another thread may still be looking at a spare batch's fence.
  const auto spare =
      std::ranges::find_if(spare_, [](const auto &batch) { return batch.use_count() == 1; });
  return spare != spare_.end()
             ? spare
             : spare_.insert(spare, std::make_shared<Batch>(allocator_, *log_, settings_));
}

Batch &Queue::open(Lock &lock) {
  require_working();
  while (!open_ && running_.size() >= most_running)
    wait(lock, running_.front()->number());
  if (open_)
    return *open_;
  const auto spare = next_batch();
  std::shared_ptr<Batch> batch = std::move(*spare);
  spare_.erase(spare);
  batch->begin(last_ + 1, !running_.empty());
  ++last_;
  open_ = std::move(batch);
  return *open_;
}

void Queue::submit(VkSemaphore signal) {
  require_working();
  if (!open_)
    return;
  try {
    open_->submit(hardware_, signal);
  } catch (const Failure &failure) {
    broken_ = failure;
    if (failure.status() == VKCC_ERROR_DEVICE_LOST)
      context_.lost = true;
    throw;
  }
  running_.push_back(std::move(open_));
}

template <class Command> Ticket Queue::record(const Command &command) {
  Lock lock(mutex_);
  Batch &batch = open(lock);
  command(batch);
  const Ticket ticket = last_;
  if (batch.full()) {
    submit();
    retire_finished(lock);
  }
  return ticket;
}

void Queue::dispatch(const Dispatch &dispatch) {
  for (bool accepted = false; !accepted;) {
    record([&](Batch &batch) {
      accepted = batch.accepts(dispatch);
      if (accepted)
        batch.dispatch(dispatch);
    });
    if (!accepted)
      flush();
  }
}

void Queue::copy(const Range &to, const Range &from) { copy_rows(to, from, {}); }

void Queue::copy_rows(const Range &to, const Range &from, const Rows &rows) {
  if (copy_kernels_ && copy_kernels_->suit(to, from, rows)) {
    for (const Dispatch &each : copy_kernels_->plan(to, from, rows))
      dispatch(each);
    return;
  }
  // Bounds the size of a command.
  constexpr std::uint64_t most_rows = 4096;
  for (std::uint64_t row = 0; row < rows.count && from.size != 0; row += most_rows)
    record([&](Batch &batch) {
      batch.copy(to.part(row * rows.to_pitch, to.size), from.part(row * rows.from_pitch, from.size),
                 {std::min(most_rows, rows.count - row), rows.to_pitch, rows.from_pitch});
    });
}

Ticket Queue::prepare(const std::shared_ptr<const SampledImage> &image) {
  return record([&](Batch &batch) { batch.prepare(image); });
}

void Queue::copy(const std::shared_ptr<const SampledImage> &to, const Range &from,
                 const VkBufferImageCopy &region) {
  record([&](Batch &batch) { batch.copy(to, from, region); });
}

void Queue::fill(const Range &to, std::span<const std::byte> pattern) {
  if (to.size == 0)
    return;
  std::array<std::byte, 4> word{};
  bool repeats_word = to.buffer_offset() % 4 == 0 && to.size % 4 == 0;
  for (std::size_t i = 0; i < pattern.size() * 4; ++i) {
    const std::byte byte = pattern[i % pattern.size()];
    if (i < word.size())
      word[i] = byte;
    repeats_word &= word[i % word.size()] == byte;
  }
  if (repeats_word) {
    record([&](Batch &batch) { batch.fill(to, std::bit_cast<std::uint32_t>(word)); });
    return;
  }
  const Range tile = allocator_->allocate(
      Place::host, std::min(to.size, round_up<std::uint64_t>(1 << 20, pattern.size())));
  for (std::uint64_t done = 0; done < tile.size; done += pattern.size())
    std::ranges::copy(pattern, tile.mapped() + done);
  record([&](Batch &batch) { batch.tile(to, tile); });
}

bool Queue::idle() {
  const Lock lock(mutex_);
  require_working();
  return reached_ == last_ && !context_.shared;
}

/// One core copies slower than the bus, above all into pages that are new.
void Queue::copy_on_host(std::byte *to, const std::byte *from, std::uint64_t size,
                         const char *way) const {
  static const std::uint64_t most_threads =
      std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U);
  constexpr std::uint64_t least_for_thread = 1 << 20;
  const double start = log_->trace ? log_->trace->now() : 0;
  const std::uint64_t threads = std::clamp<std::uint64_t>(size / least_for_thread, 1, most_threads);
  const std::uint64_t share = size / threads;
  std::vector<std::jthread> helpers;
  for (std::uint64_t part = 0; part + 1 < threads; ++part)
    helpers.emplace_back([=] { std::copy_n(from + part * share, share, to + part * share); });
  std::copy(from + helpers.size() * share, from + size, to + helpers.size() * share);
  helpers.clear();
  if (log_->trace)
    log_->trace->add_for_host({"copy", way, start, 0, size});
}

void Queue::write(const Range &to, const std::byte *data) {
  if (to.mapped() && idle()) {
    copy_on_host(to.mapped(), data, to.size, "from host memory");
    return;
  }
  for (std::uint64_t done = 0; done < to.size; done += staging_bytes) {
    const Range staging =
        allocator_->allocate(Place::host, std::min(staging_bytes, to.size - done));
    copy_on_host(staging.mapped(), data + done, staging.size, "from host memory");
    copy(to.part(done, staging.size), staging);
  }
}

void Queue::read(const Range &from, std::byte *data) {
  if (from.size == 0 || (from.mapped() && !context_.shared)) {
    wait();
    copy_on_host(data, from.mapped(), from.size, "into host memory");
    return;
  }
  // The device fills the next pieces while the host empties one.
  std::deque<std::pair<Range, Ticket>> pieces;
  for (std::uint64_t asked = 0; asked < from.size || !pieces.empty();) {
    if (asked < from.size && pieces.size() < 3) {
      const Range staging =
          allocator_->allocate(Place::host, std::min(staging_bytes, from.size - asked));
      pieces.emplace_back(staging, record([&](Batch &batch) {
                            batch.copy(staging, from.part(asked, staging.size));
                          }));
      asked += staging.size;
    } else {
      const auto &[staging, ready] = pieces.front();
      wait(ready);
      copy_on_host(data, staging.mapped(), staging.size, "into host memory");
      data += staging.size;
      pieces.pop_front();
    }
  }
}

Range Queue::scratch(std::uint64_t size) {
  const Lock lock(mutex_);
  if (scratch_.size < size)
    scratch_ = allocator_->allocate(Place::device, std::bit_ceil(size));
  return scratch_;
}

std::shared_ptr<Event> Queue::add_event() {
  auto event = std::make_shared<Event>(Event{weak_from_this()});
  record([&](Batch &batch) {
    event->ticket = batch.number();
    batch.stamp(event->ticks);
    events_.push_back(event);
  });
  return event;
}

void Queue::keep(const std::shared_ptr<const void> &object) {
  const Lock lock(mutex_);
  if (open_ || !running_.empty())
    (open_ ? open_ : running_.back())->keep(object);
}

void Queue::follow(Queue &other, Ticket ticket) {
  if (&other == this || other.reached(ticket))
    return;
  // Vulkan 1.1 cannot wait for a past point of a queue, so this waits for the present one.
  const auto semaphore = std::make_shared<Semaphore>();
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  semaphore->create("creating a semaphore", vkCreateSemaphore, context_.vulkan.device, &info);
  {
    Lock lock(other.mutex_);
    other.open(lock).keep(semaphore);
    other.submit(*semaphore);
  }
  Lock lock(mutex_);
  submit();
  open(lock).wait_for(semaphore);
}

void Queue::follow(const std::shared_ptr<Event> &event) {
  const std::shared_ptr<Queue> other = event->queue.lock();
  if (other.get() == this)
    return;
  if (other)
    follow(*other, event->ticket);
  Lock lock(mutex_);
  followed_.emplace_back(open(lock).number(), event);
}

Ticket Queue::ticket() {
  const Lock lock(mutex_);
  return last_;
}

void Queue::flush() {
  const Lock lock(mutex_);
  submit();
}

bool Queue::reached(Ticket ticket) {
  Lock lock(mutex_);
  require_working();
  if (open_ && open_->number() <= ticket)
    submit();
  retire_finished(lock);
  return reached_ >= ticket;
}

void Queue::wait(Ticket ticket) {
  Lock lock(mutex_);
  require_working();
  if (open_ && open_->number() <= ticket) {
    submit();
    // While the device works.
    (*next_batch())->reset();
  }
  wait(lock, ticket);
}

void Queue::wait(Lock &lock, Ticket ticket) {
  while (reached_ < ticket) {
    const std::shared_ptr<Batch> batch = running_.front();
    std::vector<std::shared_ptr<Event>> followed;
    for (std::size_t i = 0; i < followed_.size() && followed_[i].first <= batch->number(); ++i)
      followed.push_back(followed_[i].second);
    lock.unlock();
    const VkResult result = await(batch->fence());
    // Those events have been reached, but their queues may not have read their reports yet.
    for (const auto &event : followed)
      if (const auto other = event->queue.lock(); other && result == VK_SUCCESS)
        other->wait(event->ticket);
    lock.lock();
    if (reached_ < batch->number())
      retire_first(result);
  }
}

VkResult Queue::await(VkFence fence) const {
  using Clock = std::chrono::steady_clock;
  VkDevice device = context_.vulkan.device;
  // A driver that runs on the CPU needs the core.
  if (context_.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
    for (const auto end = Clock::now() + polling_time; Clock::now() < end;)
      if (const VkResult result = vkGetFenceStatus(device, fence); result != VK_NOT_READY)
        return result;
  const std::uint64_t timeout = std::chrono::nanoseconds(settings_.timeout).count();
  return vkWaitForFences(device, 1, &fence, VK_TRUE, timeout != 0 ? timeout : UINT64_MAX);
}

void Queue::retire_finished(Lock &lock) {
  while (!running_.empty()) {
    const VkResult result = vkGetFenceStatus(context_.vulkan.device, running_.front()->fence());
    if (result == VK_NOT_READY)
      return;
    if (result == VK_SUCCESS && !followed_.empty())
      wait(lock, running_.front()->number());
    else
      retire_first(result);
  }
}

void Queue::retire_first(VkResult result) {
  Batch &batch = *running_.front();
  if (result == VK_TIMEOUT)
    fail(VKCC_ERROR_TIMEOUT, "timed out after ", settings_.timeout.count(), " ms while ",
         batch.activity());
  if (result == VK_ERROR_DEVICE_LOST)
    context_.lost = true;
  if (result != VK_SUCCESS)
    check(result, batch.activity());
  for (; !followed_.empty() && followed_.front().first <= batch.number(); followed_.pop_front())
    if (!kernel_failure_)
      kernel_failure_ = followed_.front().second->failure;
  if (const std::optional<Failure> failure = batch.finish(*log_, this); failure && !kernel_failure_)
    kernel_failure_ = std::make_shared<KernelFailure>(*failure);
  reached_ = batch.number();
  for (; !events_.empty() && events_.front()->ticket <= reached_; events_.pop_front())
    events_.front()->failure = kernel_failure_;
  spare_.push_back(std::move(running_.front()));
  running_.pop_front();
}

void Queue::raise() {
  const Lock lock(mutex_);
  if (const auto failure = std::exchange(kernel_failure_, nullptr))
    failure->report();
}

void Queue::forget(const std::shared_ptr<KernelFailure> &failure) {
  const Lock lock(mutex_);
  if (kernel_failure_ == failure)
    kernel_failure_ = nullptr;
}

std::shared_ptr<KernelFailure> Queue::failure() {
  const Lock lock(mutex_);
  return kernel_failure_;
}

} // namespace vkcc::rt
