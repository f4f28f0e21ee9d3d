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

/// As in CUDA, it waits only if it involves the host's memory.
template <class Make> cudaError_t finish(const Make &make) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(nullptr);
    const auto work = make();
    refuse_if_capturing(*on);
    bool waits = wait_for_owner(work.to, *on) || work.to.start.on_host;
    if constexpr (requires { work.from; })
      waits |= wait_for_owner(work.from, *on) || work.from.start.on_host;
    enqueue(*on, work);
    if (waits)
      on->synchronize();
  });
}

} // namespace vkcc::cudart
