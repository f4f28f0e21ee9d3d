// Reductions and scans over a tile or a part of a warp. They combine values in CUDA's order, a
// lane's own value first, so that sums of floats and operators that do not commute give CUDA's
// results.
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

namespace details {

template <class Group> unsigned common_size(const Group &group) { return group.size(); }
VKCC_CUDA_FUNCTION unsigned common_size(const coalesced_group &group) {
  return __vkcc_same_in_mask(group.size());
}

template <class Group, class T, class Op> T scan_lanes(const Group &group, T value, Op op) {
  for (unsigned reach = 1; reach < common_size(group); reach *= 2) {
    const T earlier = group.shfl_up(value, reach);
    if (group.thread_rank() >= reach)
      value = op(value, earlier);
  }
  return value;
}

/// Combines the values of the first `count` warps of a large tile, and at least that of one.
template <class Tile, class T, class Op> T combine_warps(T own, unsigned count, Op op) {
  return Tile::share(own, vkcc::cuda::lane() == 31, [&](auto of) {
    T total = of(0);
    for (unsigned warp = 1; warp < count; ++warp)
      total = op(total, of(warp));
    return total;
  });
}

template <class T> struct scanned {
  T inclusive, exclusive;
};

template <class Self, class T, class Op>
scanned<T> scan(const warp_part<Self> &part, T value, Op op) {
  const Self &group = static_cast<const Self &>(part);
  const T inclusive = scan_lanes(group, value, op), earlier = group.shfl_up(inclusive, 1);
  return {inclusive, group.thread_rank() == 0 ? T{} : earlier};
}

template <unsigned Size, class T, class Op>
scanned<T> scan(const large_tile<Size> &tile, T value, Op op) {
  const scanned<T> own = scan(small_tile<32>(0, 1), value, op);
  const T before = combine_warps<large_tile<Size>>(own.inclusive, tile.thread_rank() / 32, op);
  if (tile.thread_rank() < 32)
    return own;
  return {op(own.inclusive, before),
          vkcc::cuda::lane() == 0 ? before : T(op(own.exclusive, before))};
}

} // namespace details

template <class Group, class T, class Op = plus<T>>
T inclusive_scan(const Group &group, T value, Op op = {}) {
  if constexpr (__is_base_of(thread_group, Group))
    return details::scan_lanes(group, value, op);
  else
    return details::scan(group, value, op).inclusive;
}

template <class Group, class T, class Op = plus<T>>
T exclusive_scan(const Group &group, T value, Op op = {}) {
  return details::scan(group, value, op).exclusive;
}

template <unsigned Size, class Parent, class T, class Op>
auto reduce(const thread_block_tile<Size, Parent> &tile, T value, Op op) {
  decltype(op(value, value)) result = value;
  if constexpr (Size > 32) {
    result = reduce(thread_block_tile<32>(0, 1), result, op);
    return details::combine_warps<details::large_tile<Size>>(result, Size / 32, op);
  } else {
#pragma unroll
    for (unsigned bit = Size / 2; bit != 0; bit /= 2)
      result = op(result, tile.shfl_xor(result, bit));
    return result;
  }
}

/// A whole warp reduces as a tile does. Any other group scans, and takes its last lane's result.
template <class T, class Op> T reduce(const coalesced_group &group, T value, Op op) {
  const unsigned rank = group.thread_rank();
  const bool whole = group.size() == 32;
  for (unsigned reach = 1, bit = 16; reach < details::common_size(group); reach *= 2, bit /= 2) {
    const unsigned from = whole ? rank ^ bit : rank >= reach ? rank - reach : rank;
    const T other = group.shfl(value, from);
    if (from != rank)
      value = op(value, other);
  }
  return group.shfl(value, whole ? rank : group.size() - 1);
}

} // namespace cooperative_groups
