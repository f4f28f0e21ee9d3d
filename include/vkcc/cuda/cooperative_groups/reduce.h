// Reductions and scans over a part of a warp.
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
      value = op(earlier, value);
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

template <class T, class Op> T reduce(const coalesced_group &group, T value, Op op) {
  return vkcc::cuda::reduce_members(group.lanes(), value, op);
}

} // namespace cooperative_groups
