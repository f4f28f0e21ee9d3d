// Subgroup operations, at whatever size the device has.
#include "../execute.hpp"

namespace subgroup = vkcc::subgroup;

namespace {
template <class T> void scans(Lane &lane, T x) {
  SAME(subgroup::sum(x));
  SAME(subgroup::inclusive_sum(x));
  SAME(subgroup::exclusive_sum(x));
  SAME(subgroup::min(x));
  SAME(subgroup::inclusive_max(x));
  SAME(subgroup::exclusive_min(x));
  SAME(subgroup::prod(T(lane[5] % 8 == 0 ? 2 : 1)));
}
} // namespace

LANE_TEST(scans_32) {
  scans<u32>(lane, lane[0]);
  scans<i32>(lane, lane.get<i16>(1));
  scans<float>(lane, lane.get<i8>(2));
}

LANE_TEST(scans_of_other_widths) {
  scans<u8>(lane, lane.get<u8>(0));
  scans<i64>(lane, lane.get<i64>(1) >> 8);
  scans<double>(lane, lane.get<i32>(3));
}

LANE_TEST(votes) {
  SAME(subgroup::any(lane[0] % 8 == 1));
  SAME(subgroup::all(lane[1] % 8 != 1));
  SAME(subgroup::elect());
  SAME(u64(subgroup::ballot(lane[2] % 2 != 0)));
  SAME(subgroup::ballot_count(lane[3] % 2 != 0));
}

LANE_TEST(shuffles) {
  struct Mixed {
    u16 a, b;
    float c;
    u32 d;
  };
  SAME(subgroup::shuffle(lane[0], lane[1] % subgroup::size()));
  SAME(subgroup::shuffle_xor(lane.get<u64>(2), 1));
  SAME(subgroup::shuffle_up(lane.get<double>(4), 2));
  SAME(subgroup::shuffle_down(lane.get<i8>(5), 3));
  SAME(subgroup::broadcast(Mixed{lane.get<u16>(6), 2, lane.get<float>(7), lane[8]}, 1));
  SAME(subgroup::broadcast_first(lane[9]));
}

VKCC_KERNEL void partial_subgroups(const u32 *in, u32 *out) {
  const u32 i = vkcc::local_id(1) * vkcc::local_size(0) + vkcc::local_id(0);
  if (in[i] % 4 == 1)
    return;
  out[2 * i] = subgroup::inclusive_sum(in[i]);
  out[2 * i + 1] = u32(subgroup::sum(u64(in[i])) >> 8) ^ subgroup::exclusive_max(in[i]);
}
TEST(partial_subgroups) {
  LAUNCH(partial_subgroups, 1, 37)(noise<u32>(37), zeros<u32>(74));
  LAUNCH(partial_subgroups, 1, {5, 7})(noise<u32>(35), zeros<u32>(70));
}
