#include "kernels.hpp"

namespace vkcc::curand {

/// Small, so that even 4,096 lanes spread over a GPU.
constexpr unsigned block_size = 64;

template <class State> __global__ void seed(State *states, Turn turn, Seeding how) {
  if (const unsigned lane = blockIdx.x * block_size + threadIdx.x; lane < turn.lanes)
    seed_lane(states, turn, how, lane);
}

template <class State, class Distribution>
__global__ void fill(State *states, typename Distribution::Number *out, Turn turn, Span span,
                     Distribution draw, unsigned places) {
  if (const unsigned place = blockIdx.x * block_size + threadIdx.x; place < places)
    fill_lane(states, out, turn, span, draw, place);
}

/// Unlike `<<<>>>`, this tells the launch's own error from one that the program left behind.
template <class... Arguments>
cudaError_t launch(void (*kernel)(Arguments...), cudaStream_t stream, unsigned threads,
                   Arguments... arguments) {
  void *addresses[] = {&arguments...};
  return cudaLaunchKernel(kernel, (threads + block_size - 1) / block_size, block_size, addresses, 0,
                          stream);
}

template <class State>
cudaError_t seed_on_device(cudaStream_t stream, State *states, Turn turn, Seeding how) {
  return launch(seed<State>, stream, turn.lanes, states, turn, how);
}

template <class State, class Distribution>
cudaError_t fill_on_device(cudaStream_t stream, unsigned places, State *states,
                           typename Distribution::Number *out, Turn turn, Span span,
                           Distribution draw) {
  return launch(fill<State, Distribution>, stream, places, states, out, turn, span, draw, places);
}

#define FILL(State, Distribution)                                                                  \
  template cudaError_t fill_on_device(cudaStream_t, unsigned, State *, Distribution::Number *,     \
                                      Turn, Span, Distribution);
#define GENERATOR(State)                                                                           \
  template cudaError_t seed_on_device(cudaStream_t, State *, Turn, Seeding);                       \
  FILL(State, Bits)                                                                                \
  FILL(State, Uniform<float>)                                                                      \
  FILL(State, Uniform<double>)                                                                     \
  FILL(State, Normal<float>)                                                                       \
  FILL(State, Normal<double>)

GENERATOR(Xorwow)
GENERATOR(Mrg)
GENERATOR(Philox)

} // namespace vkcc::curand
