// Operations among the 32 lanes of a warp. A mask of 0 means whichever lanes are here together.
#pragma once

#include "../../detail/lanes.hpp"
#include "../host_defines.h"

namespace vkcc::cuda {

inline unsigned lane() { return __vkcc_local_index() % 32; }
inline unsigned lanes_below() { return (1U << lane()) - 1; }

/// An integer is promoted as in a call to CUDA's overloads. Any other type moves as it is.
template <class T> auto shuffle(unsigned mask, T value, unsigned from) {
  if constexpr (detail::small_integer<T>)
    return __vkcc_warp_shuffle(+value, from, mask);
  else
    return detail::move_between_lanes(
        value, [=](auto part) { return __vkcc_warp_shuffle(part, from, mask); });
}

/// The lanes in `mask` whose `value` has the same bits as this lane's.
template <class T> unsigned match(unsigned mask, T value) {
  unsigned words[(sizeof(T) + 3) / 4] = {}, peers = 0;
  __builtin_memcpy(words, &value, sizeof(T));
  for (unsigned left = __vkcc_warp_ballot(true, mask); __vkcc_same_in_mask(left) != 0;) {
    bool equal = true;
    for (const unsigned word : words)
      equal &= __vkcc_warp_shuffle(word, __builtin_ctz(left), mask) == word;
    const unsigned found = __vkcc_warp_ballot(equal, mask);
    peers = equal ? found : peers;
    left &= ~found;
  }
  return peers;
}

/// The position of set bit number `index` of `mask`, counting from 0.
inline unsigned nth_lane(unsigned mask, unsigned index) {
  unsigned position = 0;
#pragma unroll
  for (unsigned step = 16; step != 0; step /= 2)
    if (unsigned(__builtin_popcount(mask & ((1U << (position + step)) - 1))) <= index)
      position += step;
  return position;
}

/// An inclusive scan over the lanes in `members`, which need not be adjacent. Each lane follows a
/// link to the member before it, and doubles the link's reach in every round.
template <class T, class Combine> T scan_members(unsigned members, T value, Combine combine) {
  int link = 31 - __builtin_clzg(members & lanes_below(), 32);
  const unsigned count = __vkcc_same_in_mask(__builtin_popcount(members));
  for (unsigned reach = 1; reach < count; reach *= 2) {
    const unsigned from = link < 0 ? lane() : link;
    const T earlier = T(shuffle(members, value, from));
    if (link >= 0)
      value = combine(earlier, value);
    link = shuffle(members, link, from);
  }
  return value;
}

/// The order in which it combines is not fixed.
template <class T, class Combine> T reduce_members(unsigned members, T value, Combine combine) {
  if (__vkcc_same_in_mask(members) != ~0U)
    return T(shuffle(members, scan_members(members, value, combine), 31 - __builtin_clz(members)));
#pragma unroll
  for (unsigned bit = 16; bit != 0; bit /= 2)
    value = combine(value, T(shuffle(~0U, value, lane() ^ bit)));
  return value;
}

} // namespace vkcc::cuda

inline void __syncwarp(unsigned mask = ~0U) { __vkcc_warp_sync(mask); }
VKCC_CUDA_FUNCTION unsigned __activemask() { return __vkcc_warp_ballot(true, 0); }
VKCC_CUDA_FUNCTION unsigned __ballot_sync(unsigned mask, int predicate) {
  return __vkcc_warp_ballot(predicate, mask);
}
VKCC_CUDA_FUNCTION int __any_sync(unsigned mask, int p) { return __vkcc_warp_ballot(p, mask) != 0; }
VKCC_CUDA_FUNCTION int __all_sync(unsigned mask, int p) { return !__any_sync(mask, !p); }
VKCC_CUDA_FUNCTION int __uni_sync(unsigned mask, int p) {
  return __all_sync(mask, p) | __all_sync(mask, !p);
}
VKCC_CUDA_FUNCTION unsigned __ballot(int predicate) { return __ballot_sync(0, predicate); }
VKCC_CUDA_FUNCTION int __any(int predicate) { return __any_sync(0, predicate); }
VKCC_CUDA_FUNCTION int __all(int predicate) { return __all_sync(0, predicate); }

template <class T> auto __shfl_sync(unsigned mask, T value, int from, int width = 32) {
  return vkcc::cuda::shuffle(mask, value, (vkcc::cuda::lane() & -width) | (from & (width - 1)));
}
template <class T> auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  const unsigned lane = vkcc::cuda::lane();
  delta %= 32;
  return vkcc::cuda::shuffle(mask, value, delta <= (lane & (width - 1)) ? lane - delta : lane);
}
template <class T> auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {
  const unsigned lane = vkcc::cuda::lane(), from = lane + delta % 32;
  return vkcc::cuda::shuffle(mask, value, from <= (lane | (width - 1)) ? from : lane);
}
/// A lane can read from an earlier segment of `width` lanes, but not from a later one.
template <class T> auto __shfl_xor_sync(unsigned mask, T value, int bits, int width = 32) {
  const unsigned lane = vkcc::cuda::lane(), from = lane ^ (bits & 31);
  return vkcc::cuda::shuffle(mask, value,
                             (bits & 31) < width || from <= (lane | (width - 1)) ? from : lane);
}

#define VKCC_CUDA_OLD_SHUFFLE(name)                                                                \
  template <class T, class... Width> auto name(T value, int operand, Width... width) {             \
    return name##_sync(0, value, operand, width...);                                               \
  }
VKCC_CUDA_OLD_SHUFFLE(__shfl)
VKCC_CUDA_OLD_SHUFFLE(__shfl_up)
VKCC_CUDA_OLD_SHUFFLE(__shfl_down)
VKCC_CUDA_OLD_SHUFFLE(__shfl_xor)

template <class T> unsigned __match_any_sync(unsigned mask, T value) {
  return vkcc::cuda::match(mask, value);
}
template <class T> unsigned __match_all_sync(unsigned mask, T value, int *all) {
  *all = vkcc::cuda::match(mask, value) == __vkcc_warp_ballot(true, mask);
  return *all ? mask : 0;
}

// Lanes that have returned take no part, even if the mask names them.
#define VKCC_CUDA_REDUCE(name, combined)                                                           \
  template <class T> auto __reduce_##name##_sync(unsigned mask, T value) {                         \
    return vkcc::cuda::reduce_members(__vkcc_warp_ballot(true, mask), +value,                      \
                                      [](auto a, auto b) { return combined; });                    \
  }
VKCC_CUDA_REDUCE(add, unsigned(a) + b)
VKCC_CUDA_REDUCE(min, b < a ? b : a)
VKCC_CUDA_REDUCE(max, a < b ? b : a)
VKCC_CUDA_REDUCE(and, a &b)
VKCC_CUDA_REDUCE(or, a | b)
VKCC_CUDA_REDUCE(xor, a ^ b)
