// The API: streams, events and host functions.
#include "cudart/capture.hpp"

#include <algorithm>

using namespace vkcc::cudart;

namespace {

/// For a call that looks at a stream's progress.
std::shared_ptr<Stream> stream_to_watch(cudaStream_t handle) {
  std::shared_ptr<Stream> stream = stream_of(handle);
  refuse_if_capturing(*stream);
  if (stream->is_legacy)
    stream->device->order(*stream);
  return stream;
}

/// Null if the event was never recorded.
std::shared_ptr<Marker> marker_of(cudaEvent_t handle) {
  const std::shared_ptr<Event> event = event_of(handle);
  refuse_if_captured(*event);
  return event->last();
}

} // namespace

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api([&] {
    current_device();
    abandon_capture(*the<Handles<Stream>>().remove(stream, cudaErrorInvalidResourceHandle));
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  return api([&] { given(flags) = stream_of(stream)->flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  return api([&] { given(priority) = stream_of(stream)->priority; });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue *value) {
  return api([&] {
    stream_of(stream);
    require(value && attribute == cudaStreamAttributeAccessPolicyWindow);
  });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return api([] { current_device(); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
  return api([&] { given(id) = stream_of(stream)->id; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api([&] { stream_to_watch(stream)->synchronize(); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api([&] { stream_to_watch(stream)->query(); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    const std::shared_ptr<Event> awaited = event_of(event);
    require(flags <= cudaEventWaitExternal);
    require(flags == 0 || is_capturing(*on), cudaErrorIllegalState);
    if (flags == cudaEventWaitExternal || !try_capture_wait(*on, *awaited))
      enqueue(*on, WaitForEvent{awaited});
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *user,
                                  unsigned flags) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    require(callback && flags == 0);
    refuse_if_capturing(*on);
    on->in_order([&] {
      on->defer([&own = *on, stream, callback, user] {
        attempt([&] { own.device->check(vkcc_queue_wait(own.queue())); });
        callback(stream, own.device->failure(), user);
      });
    });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *user) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    require(function != nullptr);
    enqueue(*on, HostCall{{function, user}});
  });
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return api([&] {
    const auto made = std::make_shared<Event>(current_device(), flags);
    require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming));
    the<Handles<Event>>().add(event, made);
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api([&] {
    current_device();
    the<Handles<Event>>().remove(event, cudaErrorInvalidResourceHandle);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    const std::shared_ptr<Event> recorded = event_of(event);
    require(flags <= cudaEventRecordExternal);
    require(flags == 0 || is_capturing(*on), cudaErrorIllegalState);
    if (flags == cudaEventRecordExternal || !try_capture_record(*on, *recorded))
      enqueue(*on, RecordEvent{recorded});
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api([&] {
    const std::shared_ptr<Marker> marker = marker_of(event);
    require(!marker || marker->is_reached(), cudaErrorNotReady);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api([&] {
    if (const std::shared_ptr<Marker> marker = marker_of(event))
      marker->wait();
    event_of(event);
  });
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api([&] {
    float &result = given(milliseconds);
    const std::shared_ptr<Marker> first = marker_of(start), last = marker_of(end);
    require(first && last && first->device == last->device &&
                ((event_of(start)->flags | event_of(end)->flags) & cudaEventDisableTiming) == 0,
            cudaErrorInvalidResourceHandle);
    require(first->is_reached() && last->is_reached(), cudaErrorNotReady);
    double seconds = 0;
    first->device->check(vkcc_event_get_seconds(first->event(), last->event(), &seconds));
    result = static_cast<float>(seconds * 1e3);
  });
}
