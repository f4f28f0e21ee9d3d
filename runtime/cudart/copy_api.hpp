// How the API's copies and fills reach a stream.
#pragma once

#include "cudart/capture.hpp"

namespace vkcc::cudart {

/// `make` builds the work, once the runtime has started.
template <class Make> cudaError_t start(cudaStream_t stream, const Make &make) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    enqueue(*on, make());
  });
}

/// A call without a stream also comes after the work of the other devices whose memory it touches.
inline bool wait_for_owner(const Box &box, const Stream &stream) {
  if (!box.start.memory || box.start.memory->device == stream.device)
    return false;
  box.start.memory->device->synchronize();
  return true;
}

/// CUDA waits before an upload of pageable memory, and may return before its end. That saves most
/// of a small one's time, and is safe where all later work follows it.
inline bool upload_without_waiting(Stream &stream, const Copy &copy) {
  constexpr std::size_t most_bytes = 64 << 10;
  if (copy.from.start.memory || !copy.to.start.memory || copy.to.start.on_host ||
      copy.extent.width * copy.extent.height * copy.extent.depth > most_bytes ||
      !all_work_is_ordered())
    return false;
  Device &device = *stream.device;
  if (!device.only_uploads)
    device.synchronize();
  enqueue(stream, copy);
  device.only_uploads = true;
  return true;
}

/// As in CUDA, it waits only if it involves the host's memory.
template <class Make> cudaError_t finish(const Make &make) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(nullptr);
    const auto work = make();
    refuse_if_capturing(*on);
    if constexpr (requires { work.from; })
      if (upload_without_waiting(*on, work))
        return;
    bool waits = wait_for_owner(work.to, *on) || work.to.start.on_host;
    if constexpr (requires { work.from; })
      waits |= wait_for_owner(work.from, *on) || work.from.start.on_host;
    enqueue(*on, work);
    if (waits)
      on->synchronize();
  });
}

} // namespace vkcc::cudart
