// CUDA's warps, whether the device has them whole, in halves of a subgroup, or emulated.
#include "../execute.hpp"

namespace {
constexpr unsigned all = ~0U;
unsigned own() { return __vkcc_local_index() % 32; }
} // namespace

LANE_TEST(warp_exchanges) {
  SAME(__vkcc_warp_ballot(lane[0] % 2 != 0, all));
  SAME(__vkcc_warp_shuffle(lane[1], lane[2] % 32, all));
  SAME(__vkcc_warp_shuffle(lane.get<u64>(3), own() ^ 17, all));
}

LANE_TEST(warp_exchanges_across_a_branch) {
  unsigned got = 0;
  if (lane[0] % 2 != 0)
    got = __vkcc_warp_shuffle(lane[1], own() ^ 1, all) + 1;
  else
    got = __vkcc_warp_shuffle(lane[2], 31 - own(), all);
  SAME(got);
}

/// Neighbouring warps run different numbers of iterations.
LANE_TEST(warps_loop_apart) {
  unsigned sum = lane[0];
  for (unsigned round = 0; round <= __vkcc_local_index() / 32; ++round)
    sum += __vkcc_warp_shuffle(sum, (own() + round + 1) % 32, all);
  SAME(sum);
}
