// Pointers stored in shared memory.
#include "../execute.hpp"

LANE_TEST(pointers_passed_between_lanes) {
  VKCC_SHARED u32 values[64];
  VKCC_SHARED const u32 *offers[64];
  const u32 i = vkcc::local_id(0);
  values[i] = lane[0];
  offers[i] = lane[1] % 2 != 0 ? &values[lane[2] % 64] : lane.in + lane[2] % 64;
  vkcc::barrier();
  SAME(*offers[63 - i]);
}
