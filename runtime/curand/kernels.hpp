// Runs the lanes on the current device. vkcc-nvcc compiles the definitions.
#pragma once

#include "lanes.hpp"

namespace vkcc::curand {

template <class State>
cudaError_t seed_on_device(cudaStream_t stream, State *states, Turn turn, Seeding how);

/// `places` lanes have something to write.
template <class State, class Distribution>
cudaError_t fill_on_device(cudaStream_t stream, unsigned places, State *states,
                           typename Distribution::Number *out, Turn turn, Span span,
                           Distribution draw);

} // namespace vkcc::curand
