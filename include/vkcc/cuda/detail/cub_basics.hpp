// CUB's operators and helpers.
#pragma once

#include "../../detail/operators.hpp"
#include "../../detail/teams.hpp"
#include "../cuda_runtime.h"

#include <limits>

#define CUB_VERSION 200301
#define CUB_MAJOR_VERSION 2
#define CUB_MINOR_VERSION 3
#define CUB_PTX_ARCH __CUDA_ARCH__
#define CUB_PTX_WARP_THREADS 32
#define CUB_PTX_LOG_WARP_THREADS 5
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))

namespace cub {

using Sum = vkcc::plus<>;
using Equality = std::equal_to<>;
using Inequality = std::not_equal_to<>;
struct NullType {};

struct Min {
  template <class T, class U> constexpr auto operator()(T a, U b) const { return CUB_MIN(a, b); }
};
struct Max {
  template <class T, class U> constexpr auto operator()(T a, U b) const { return CUB_MAX(a, b); }
};

template <class K, class V> struct KeyValuePair {
  using Key = K;
  using Value = V;
  Key key;
  Value value;

  KeyValuePair() = default;
  constexpr KeyValuePair(const Key &key, const Value &value) : key(key), value(value) {}
};

/// On a tie, the lower key wins.
struct ArgMin {
  template <class Pair> Pair operator()(const Pair &a, const Pair &b) const {
    return b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};
struct ArgMax {
  template <class Pair> Pair operator()(const Pair &a, const Pair &b) const {
    return b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};

template <class T> struct Uninitialized {
  alignas(T) unsigned char bytes[sizeof(T)];
  T &Alias() { return reinterpret_cast<T &>(*this); }
};
template <int N> struct Int2Type {
  static constexpr int VALUE = N;
};

inline unsigned LaneId() { return vkcc::cuda::lane(); }
inline unsigned WarpId() { return __vkcc_local_index() / 32; }
inline unsigned LaneMaskLt() { return vkcc::cuda::lanes_below(); }
inline void CTA_SYNC() { __syncthreads(); }
inline void WARP_SYNC(unsigned mask) { __syncwarp(mask); }

template <int Lanes, class T> T ShuffleIndex(T value, int from, unsigned mask) {
  return T(__shfl_sync(mask, value, from, Lanes));
}

namespace detail {

template <class Op, class T>
using if_operator = vkcc::detail::only_if<std::is_invocable_v<Op, T, T>>;

template <class T, int N, class Op> T fold(const T (&items)[N], Op &op) {
  T sum = items[0];
#pragma unroll
  for (int i = 1; i < N; ++i)
    sum = op(sum, items[i]);
  return sum;
}

} // namespace detail
} // namespace cub
