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

/// Lanes leave the region that pairs from within branches, and must be together again later.
LANE_TEST(warps_join_after_pairing) {
  const unsigned eight = 0xffU << (own() & 24);
  unsigned sum = lane[0], steps = 0;
  const auto pass_on = [&] {
    sum += __vkcc_warp_shuffle(sum, own() ^ 1, eight);
    __vkcc_warp_sync(eight);
  };
  if (lane[1] % 3 == 0) {
    pass_on();
    for (unsigned i = 0; i < sum % 4; ++i)
      steps = steps * 3 + 1;
  } else if (lane[1] % 3 == 1) {
    pass_on();
  } else {
    for (unsigned round = 0; round < 3 + lane[2] % 2; ++round)
      if (round == lane[3] % 3)
        pass_on();
  }
  vkcc::barrier();
  SAME(sum, steps, __vkcc_warp_ballot(true, all));
}
