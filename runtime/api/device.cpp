// The C API: errors, devices, queues, sequences and events.
#include "api/api.hpp"

#include <algorithm>

struct vkcc_event {
  std::shared_ptr<vkcc::rt::Device> device;
  std::shared_ptr<vkcc::rt::Queue> queue;
  std::shared_ptr<vkcc::rt::Event> point;
};

namespace vkcc::rt {
namespace {

thread_local std::string last_message;
thread_local const char *last_error = "";

vkcc_status remember(vkcc_status status, const char *message) {
  last_message = message;
  // Names and paths come from files and users; the message stays one line.
  std::ranges::replace_if(last_message, [](unsigned char letter) { return letter < ' '; }, '?');
  last_error = last_message.c_str();
  return status;
}

vkcc_device *open(std::shared_ptr<Context> context, const Settings &settings) {
  const auto device = std::make_shared<Device>(std::move(context), settings);
  return new vkcc_device{{std::make_shared<Stream>(device, std::make_shared<Variables>(device),
                                                   device->default_queue()),
                          true}};
}

Stream &stream_of(vkcc_queue *queue) { return *given(queue, "queue").stream; }

void wait_for(const vkcc_event &event) {
  event.queue->wait(event.point->ticket);
  if (const std::shared_ptr<KernelFailure> &failure = event.point->failure) {
    event.queue->forget(failure);
    failure->report();
  }
}

} // namespace

vkcc_status current_failure() noexcept {
  try {
    try {
      throw;
    } catch (const Failure &failure) {
      return remember(failure.status(), failure.what());
    } catch (const std::bad_alloc &) {
      throw;
    } catch (const std::exception &error) {
      return remember(VKCC_ERROR_DRIVER, error.what());
    }
  } catch (...) {
    last_error = "out of host memory";
    return VKCC_ERROR_OUT_OF_MEMORY;
  }
}

const std::shared_ptr<Queue> &Stream::queue() {
  if (recording())
    refuse("a sequence can hold only launches, writes, fills, copies and replays");
  return queue_;
}

void Stream::begin_sequence() {
  const std::scoped_lock lock(mutex_);
  if (sequence_)
    refuse("the queue is already recording a sequence");
  sequence_ = std::make_unique<vkcc_sequence>(vkcc_sequence{device_});
  recording_ = true;
}

std::unique_ptr<vkcc_sequence> Stream::end_sequence() {
  const std::scoped_lock lock(mutex_);
  if (!sequence_)
    refuse("the queue is not recording a sequence");
  recording_ = false;
  return std::move(sequence_);
}

} // namespace vkcc::rt

using namespace vkcc::rt;

const char *vkcc_last_error() { return last_error; }

vkcc_status vkcc_device_count(uint32_t *count) { return produce(count, Context::count_devices); }

vkcc_status vkcc_device_create(const vkcc_device_options *options, vkcc_device **device) {
  return produce(device, [&] {
    const Settings settings(options);
    return open(std::make_shared<Context>(settings), settings);
  });
}

vkcc_status vkcc_device_adopt(const vkcc_vulkan_device *vulkan,
                              const VkDeviceCreateInfo *created_with,
                              const vkcc_device_options *options, vkcc_device **device) {
  return produce(device, [&] {
    const Settings settings(options);
    return open(std::make_shared<Context>(settings, given(vulkan, "vulkan"),
                                          given(created_with, "created_with")),
                settings);
  });
}

void vkcc_device_destroy(vkcc_device *device) {
  if (!device)
    return;
  guard([&] {
    for (const auto &queue : device->device()->queues())
      queue->drain();
  });
  device->device()->log().detach();
  delete device;
}

const vkcc_device_info *vkcc_device_get_info(const vkcc_device *device) {
  return device ? &device->device()->info() : nullptr;
}

int vkcc_device_has_feature(const vkcc_device *device, const char *feature) {
  return device && feature && device->device()->has(feature);
}

vkcc_queue *vkcc_device_get_queue(vkcc_device *device) { return device ? &device->queue : nullptr; }

vkcc_status vkcc_device_get_vulkan(const vkcc_device *device, vkcc_vulkan_device *vulkan) {
  return produce(vulkan, [&] {
    Context &context = given(device, "device").device()->context();
    context.shared = true;
    return context.vulkan;
  });
}

vkcc_status vkcc_device_wait(vkcc_device *device) {
  return guard([&] {
    Device &all = *given(device, "device").device();
    all.wait();
    const auto queues = all.queues();
    for (const auto &queue : queues)
      if (const std::shared_ptr<KernelFailure> failure = queue->failure()) {
        for (const auto &each : queues)
          each->forget(failure);
        failure->report();
      }
  });
}

uint32_t vkcc_device_set_printf_bytes(vkcc_device *device, uint32_t bytes) {
  if (!device)
    return 0;
  Log &log = device->device()->log();
  if (bytes != 0)
    log.printf_bytes = std::min(bytes, most_printf_bytes);
  return log.printf_bytes;
}

vkcc_status vkcc_device_set_heap_bytes(vkcc_device *device, uint64_t bytes) {
  return guard([&] { given(device, "device").queue.stream->variables()->set_heap_bytes(bytes); });
}

uint32_t vkcc_device_get_resident_groups(const vkcc_device *device, uint32_t invocations,
                                         uint32_t shared_bytes) {
  return device ? device->device()->resident_groups(invocations, shared_bytes) : 0;
}

vkcc_status vkcc_device_get_times(vkcc_device *device, vkcc_kernel_time *times, size_t capacity,
                                  size_t *count) {
  return produce(count, [&] {
    const auto all = given(device, "device").device()->log().times();
    std::copy_n(all.begin(), std::min(capacity, all.size()),
                given(times, capacity, "times").begin());
    return all.size();
  });
}

vkcc_status vkcc_queue_create(vkcc_device *device, vkcc_queue **queue) {
  return produce(queue, [&] {
    const std::shared_ptr<Device> &owner = given(device, "device").device();
    const std::shared_ptr<Queue> added = owner->add_queue();
    // It could reach, by their addresses, buffers that the default queue has yet to zero.
    added->follow(*owner->default_queue(), owner->default_queue()->ticket());
    return new vkcc_queue{std::make_shared<Stream>(owner, device->queue.stream->variables(), added),
                          false};
  });
}

void vkcc_queue_destroy(vkcc_queue *queue) {
  if (!queue || queue->is_default)
    return;
  queue->stream->drain();
  delete queue;
}

vkcc_status vkcc_queue_flush(vkcc_queue *queue) {
  return guard([&] { stream_of(queue).queue()->flush(); });
}

vkcc_status vkcc_queue_wait(vkcc_queue *queue) {
  return guard([&] {
    Queue &commands = *stream_of(queue).queue();
    commands.wait();
    commands.raise();
  });
}

vkcc_status vkcc_queue_is_done(vkcc_queue *queue, int *done) {
  return produce(done, [&] {
    Queue &commands = *stream_of(queue).queue();
    if (!commands.reached(commands.ticket()))
      return 0;
    commands.raise();
    return 1;
  });
}

vkcc_status vkcc_queue_wait_for(vkcc_queue *queue, vkcc_event *event) {
  return guard([&] {
    Queue &waiting = *stream_of(queue).queue();
    if (given(event, "event").device != queue->stream->device())
      refuse("the event belongs to another device");
    waiting.follow(event->point);
  });
}

vkcc_status vkcc_queue_begin_sequence(vkcc_queue *queue) {
  return guard([&] { stream_of(queue).begin_sequence(); });
}

vkcc_status vkcc_queue_end_sequence(vkcc_queue *queue, vkcc_sequence **sequence) {
  return produce(sequence, [&] { return stream_of(queue).end_sequence().release(); });
}

vkcc_status vkcc_queue_replay(vkcc_queue *queue, const vkcc_sequence *sequence) {
  return guard([&] {
    Stream &stream = stream_of(queue);
    if (given(sequence, "sequence").device != stream.device())
      refuse("the sequence belongs to another device");
    for (const auto &command : sequence->commands)
      if (stream.recording())
        stream.run(command);
      else
        command(*stream.queue());
  });
}

void vkcc_sequence_destroy(vkcc_sequence *sequence) { delete sequence; }

vkcc_status vkcc_event_create(vkcc_queue *queue, vkcc_event **event) {
  return produce(event, [&] {
    Stream &stream = stream_of(queue);
    const std::shared_ptr<Event> point = stream.queue()->add_event();
    return new vkcc_event{stream.device(), stream.queue(), point};
  });
}

void vkcc_event_destroy(vkcc_event *event) { delete event; }

vkcc_status vkcc_event_is_done(vkcc_event *event, int *done) {
  return produce(done, [&] { return given(event, "event").queue->reached(event->point->ticket); });
}

vkcc_status vkcc_event_wait(vkcc_event *event) {
  return guard([&] { wait_for(given(event, "event")); });
}

vkcc_status vkcc_event_get_seconds(vkcc_event *start, vkcc_event *end, double *seconds) {
  return produce(seconds, [&] {
    if (given(start, "start").device != given(end, "end").device)
      refuse("the events belong to different devices");
    if (!end->device->info().timestamps)
      fail(VKCC_ERROR_UNSUPPORTED, end->device->info().name, " has no timestamps");
    wait_for(*start);
    wait_for(*end);
    return seconds_between(end->device->context(), *start->point->ticks, *end->point->ticks);
  });
}
