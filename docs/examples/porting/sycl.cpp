#include <vkcc/group.hpp>

/// Each group scans its values backwards, and all find the largest sum.
VKCC_KERNEL void suffix_sums(const int *values, int *sums, vkcc::local_accessor<int> tile,
                             vkcc::reduction<int, vkcc::maximum<>> largest) {
  const auto item = vkcc::this_nd_item<1>();
  const auto own = item.get_local_id(0), mirror = tile.size() - 1 - own;
  tile[own] = values[item.get_global_id(0)];
  vkcc::group_barrier(item.get_group());
  tile[mirror] = vkcc::inclusive_scan_over_group(item.get_group(), tile[mirror], vkcc::plus<>{});
  vkcc::group_barrier(item.get_group());
  sums[item.get_global_id(0)] = tile[own];
  largest.combine(tile[own]);
}
