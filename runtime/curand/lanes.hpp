// The work of one lane of a generator, on the host or on a device.
//
// A generator has thousands of lanes, each with a state and a subsequence of its own. They take
// turns, and in each turn a lane gives a group of one, two or four numbers. That is cuRAND's order.
#pragma once

#include <vkcc/cuda/curand_kernel.h>

#include <array>
#include <type_traits>

namespace vkcc::curand {

using cuda::random::Mrg;
using cuda::random::Philox;
using cuda::random::Xorwow;

/// Whose turn it is.
struct Turn {
  unsigned lanes, next;
};

struct Seeding {
  unsigned long long seed;
  unsigned long long offset; ///< of the lanes that have not had this round's turn
  unsigned words_per_turn;
  /// The lanes differ in their seeds, and all take the first subsequence.
  bool by_seed;
};

template <class State> void seed_lane(State *states, Turn turn, Seeding how, unsigned lane) {
  constexpr unsigned long long seed_distance = 3133713;
  curand_init(how.seed + (how.by_seed ? lane * seed_distance : 0), how.by_seed ? 0 : lane,
              how.offset + (lane < turn.next ? how.words_per_turn : 0), &states[lane]);
}

template <class Vector> auto group_of(Vector v) {
  if constexpr (sizeof(v) == 2 * sizeof(v.x))
    return std::array{v.x, v.y};
  else
    return std::array{v.x, v.y, v.z, v.w};
}

// The distributions. Each draws one group from a state.

struct Bits {
  using Number = unsigned;
  template <class State> auto operator()(State *state) const { return std::array{::curand(state)}; }
  auto operator()(Philox *state) const { return group_of(curand4(state)); }
};

template <class Real> struct Uniform {
  using Number = Real;
  template <class State> auto operator()(State *state) const {
    if constexpr (std::is_same_v<Real, float>)
      return std::array{curand_uniform(state)};
    else
      return std::array{curand_uniform_double(state)};
  }
  auto operator()(Philox *state) const {
    if constexpr (std::is_same_v<Real, float>)
      return group_of(curand_uniform4(state));
    else
      return group_of(curand_uniform4_double(state));
  }
};

template <class Real> struct Normal {
  using Number = Real;
  template <class State> auto operator()(State *state) const {
    if constexpr (std::is_same_v<Real, float>)
      return scaled(group_of(curand_normal2(state)));
    else
      return scaled(group_of(curand_normal2_double(state)));
  }
  auto operator()(Philox *state) const {
    if constexpr (std::is_same_v<Real, float>)
      return scaled(group_of(curand_normal4(state)));
    else
      return scaled(group_of(curand_normal4_double(state)));
  }

  template <class Group> Group scaled(Group group) const {
    VKCC_DETAIL_UNROLL
    for (Real &x : group)
      x = logarithmic ? cuda::random::log_normal(x, mean, deviation) : mean + deviation * x;
    return group;
  }

  Real mean, deviation;
  bool logarithmic;
};

template <class State, class Distribution>
inline constexpr unsigned group_size =
    std::tuple_size_v<std::invoke_result_t<Distribution, State *>>;

/// Some consecutive numbers, counted from the start of the group whose turn it is.
struct Span {
  unsigned begin, end;
};

/// Writes the numbers of the lane that is `place` turns from now. A lane whose last group is not
/// used up keeps the state from before it, and draws that group again next time.
template <class State, class Distribution>
void fill_lane(State *states, typename Distribution::Number *out, Turn turn, Span span,
               Distribution draw, unsigned place) {
  constexpr unsigned size = group_size<State, Distribution>;
  State &home = states[(turn.next + place) % turn.lanes];
  State state = home;
  for (unsigned first = place * size; first < span.end; first += turn.lanes * size) {
    State after = state;
    const auto group = draw(&after);
    VKCC_DETAIL_UNROLL
    for (unsigned i = 0; i < size; ++i)
      if (first + i >= span.begin && first + i < span.end)
        out[first + i - span.begin] = group[i];
    if (first + size <= span.end)
      state = after;
  }
  home = state;
}

} // namespace vkcc::curand
