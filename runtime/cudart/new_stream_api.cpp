// The API: new streams. A program that makes none does not link this file; see `makes_streams`.
#include "cudart/stream.hpp"

#include <algorithm>

using namespace vkcc::cudart;

namespace {

constexpr int greatest_priority = -5;

} // namespace

const bool vkcc::cudart::makes_streams = true;

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  return api([&] {
    current_device();
    offer(least, 0);
    offer(greatest, greatest_priority);
  });
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  return api([&] {
    const std::shared_ptr<Device> device = current_device();
    require(stream && flags <= cudaStreamNonBlocking);
    the<Handles<Stream>>().add(
        stream, device->add_stream(flags, std::clamp(priority, greatest_priority, 0)));
  });
}
