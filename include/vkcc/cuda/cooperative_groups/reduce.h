// Reductions and scans over a part of a warp. They combine values in CUDA's order, a lane's own
// value first, so that sums of floats and operators that do not commute give CUDA's results.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define VKCC_CUDA_OPERATOR(name, result)                                                           \
  template <class T> struct name {                                                                 \
    T operator()(T a, T b) const { return result; }                                                \
  };
VKCC_CUDA_OPERATOR(plus, a + b)
VKCC_CUDA_OPERATOR(less, b < a ? b : a)
VKCC_CUDA_OPERATOR(greater, a < b ? b : a)
VKCC_CUDA_OPERATOR(bit_and, (a & b))
VKCC_CUDA_OPERATOR(bit_or, a | b)
VKCC_CUDA_OPERATOR(bit_xor, a ^ b)
#undef VKCC_CUDA_OPERATOR

template <class Group, class T, class Op = plus<T>>
T inclusive_scan(const Group &group, T value, Op op = {}) {
  for (unsigned reach = 1; reach < group.size(); reach *= 2) {
    const T earlier = group.shfl_up(value, reach);
    if (group.thread_rank() >= reach)
      value = op(value, earlier);
  }
  return value;
}

template <class Group, class T, class Op = plus<T>>
T exclusive_scan(const Group &group, T value, Op op = {}) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, op), 1);
  return group.thread_rank() == 0 ? T{} : earlier;
}

template <unsigned Size, class Parent, class T, class Op>
auto reduce(const thread_block_tile<Size, Parent> &tile, T value, Op op) {
  decltype(op(value, value)) result = value;
#pragma unroll
  for (unsigned bit = Size / 2; bit != 0; bit /= 2)
    result = op(result, tile.shfl_xor(result, bit));
  return result;
}

/// A whole warp reduces as a tile does. Any other group scans, and takes its last lane's result.
template <class T, class Op> T reduce(const coalesced_group &group, T value, Op op) {
  const unsigned rank = group.thread_rank();
  const bool whole = group.size() == 32;
  for (unsigned reach = 1, bit = 16; reach < group.size(); reach *= 2, bit /= 2) {
    const unsigned from = whole ? rank ^ bit : rank >= reach ? rank - reach : rank;
    const T other = group.shfl(value, from);
    if (from != rank)
      value = op(value, other);
  }
  return group.shfl(value, whole ? rank : group.size() - 1);
}

} // namespace cooperative_groups
