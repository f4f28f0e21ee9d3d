// A generator's options, its place in the sequence, and the states of its lanes.
#pragma once

#include "kernels.hpp"

#include <algorithm>
#include <memory>
#include <new>

namespace vkcc::curand {

enum class Side { host, device };

inline curandStatus_t status_of_launch(cudaError_t error) {
  return error == cudaSuccess ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;
}

/// The states are made at first use, from the options. Changing an option makes them again, at the
/// offset that has been reached.
template <class State> class Generator {
public:
  explicit Generator(Side side) : side_(side) {}

  /// Room for the states is taken at once, since a stream that is being captured forbids it.
  curandStatus_t allocate() {
    State *states = nullptr;
    if (side_ == Side::host) {
      states_ = {new (std::nothrow) State[most_lanes], [](State *old) { delete[] old; }};
    } else if (const cudaError_t error = cudaMalloc(&states, most_lanes * sizeof(State))) {
      return error == cudaErrorMemoryAllocation ? CURAND_STATUS_ALLOCATION_FAILED
                                                : CURAND_STATUS_INITIALIZATION_FAILED;
    } else {
      states_ = {states, [](State *old) { cudaFree(old); }};
    }
    return states_ ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
  }

  curandStatus_t set_stream(cudaStream_t stream) {
    stream_ = stream;
    return CURAND_STATUS_SUCCESS;
  }

  curandStatus_t set_seed(unsigned long long seed) { return change(seed_, seed); }

  curandStatus_t set_offset(unsigned long long offset) {
    used_ = 0;
    seeded_ = false;
    offset_ = offset;
    return CURAND_STATUS_SUCCESS;
  }

  curandStatus_t set_ordering(curandOrdering_t ordering) {
    const bool allowed = ordering == CURAND_ORDERING_PSEUDO_BEST ||
                         ordering == CURAND_ORDERING_PSEUDO_DEFAULT ||
                         ordering == CURAND_ORDERING_PSEUDO_LEGACY ||
                         (ordering == CURAND_ORDERING_PSEUDO_SEEDED && is<Xorwow>) ||
                         (ordering == CURAND_ORDERING_PSEUDO_DYNAMIC && side_ == Side::device);
    return allowed ? change(ordering_, ordering) : CURAND_STATUS_OUT_OF_RANGE;
  }

  curandStatus_t seed_lanes() {
    const unsigned lanes =
        is<Mrg> && ordering_ == CURAND_ORDERING_PSEUDO_LEGACY ? 4096 : most_lanes;
    const unsigned long long turns = offset_ / words_per_turn;
    turn_ = {lanes, static_cast<unsigned>(turns % lanes)};
    if (offset_ != 0)
      used_ = offset_ % words_per_turn;
    const Seeding how{seed_, turns / lanes * words_per_turn, words_per_turn,
                      ordering_ == CURAND_ORDERING_PSEUDO_SEEDED};
    cudaError_t error = cudaSuccess;
    if (side_ == Side::device)
      error = seed_on_device(stream_, states_.get(), turn_, how);
    else
      for (unsigned lane = 0; lane < lanes; ++lane)
        seed_lane(states_.get(), turn_, how, lane);
    seeded_ = error == cudaSuccess;
    return status_of_launch(error);
  }

  template <class Distribution>
  curandStatus_t generate(typename Distribution::Number *out, size_t count, Distribution draw) {
    constexpr unsigned size = group_size<State, Distribution>;
    if (!is<Philox> && count % size != 0)
      return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    if (out == nullptr && count != 0)
      return CURAND_STATUS_OUT_OF_RANGE;
    if (const curandStatus_t status = seeded_ ? CURAND_STATUS_SUCCESS : seed_lanes())
      return status;

    // The host keeps each piece in its cache, and a device's loops stay short.
    const size_t piece = size_t{turn_.lanes} * size * (side_ == Side::host ? 4 : 4096);
    while (count != 0) {
      const auto now = static_cast<unsigned>(std::min(count, piece));
      const Span span{used_, used_ + now};
      if (const curandStatus_t status = fill(out, span, draw))
        return status;
      // The offset counts whole turns. For Philox that is less than the words taken, as in cuRAND.
      const unsigned turns = span.end / size;
      offset_ += turns;
      turn_.next = (turn_.next + turns) % turn_.lanes;
      used_ = span.end % size;
      out += now;
      count -= now;
    }
    return CURAND_STATUS_SUCCESS;
  }

private:
  template <class Other> static constexpr bool is = std::is_same_v<State, Other>;
  static constexpr unsigned most_lanes = is<Xorwow> ? 4096 : is<Mrg> ? 81920 : 65536;
  static constexpr unsigned words_per_turn = group_size<State, Bits>;

  template <class T> curandStatus_t change(T &option, T value) {
    seeded_ = seeded_ && option == value;
    option = value;
    return CURAND_STATUS_SUCCESS;
  }

  template <class Distribution>
  curandStatus_t fill(typename Distribution::Number *out, Span span, Distribution draw) {
    constexpr unsigned size = group_size<State, Distribution>;
    const unsigned places = std::min((span.end + size - 1) / size, turn_.lanes);
    if (side_ == Side::device)
      return status_of_launch(
          fill_on_device(stream_, places, states_.get(), out, turn_, span, draw));
    for (unsigned place = 0; place < places; ++place)
      fill_lane(states_.get(), out, turn_, span, draw, place);
    return CURAND_STATUS_SUCCESS;
  }

  Side side_;
  cudaStream_t stream_ = nullptr;
  unsigned long long seed_ = 0, offset_ = 0;
  curandOrdering_t ordering_ = CURAND_ORDERING_PSEUDO_DEFAULT;

  std::unique_ptr<State, void (*)(State *)> states_{nullptr, nullptr};
  bool seeded_ = false;
  Turn turn_{};
  /// How many numbers of the next group have been given out. Only Philox stops inside a group.
  unsigned used_ = 0;
};

} // namespace vkcc::curand
