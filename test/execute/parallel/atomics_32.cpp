// Atomics on 32-bit integers and floats.
#include "atomics.hpp"

LANE_TEST(atomics_signed) { test_atomics<i32>(lane, lane.get<i16>(0)); }
LANE_TEST(atomics_unsigned) { test_atomics<u32>(lane, lane[0]); }
LANE_TEST(atomics_float) { test_atomics<float>(lane, float(lane.get<i8>(0)) / 4); }

VKCC_KERNEL void atomic_tickets(u32 *counters, u32 *taken) {
  taken[vkcc::atomic::add(counters, 1U)] += 1;
  vkcc::atomic::dec(counters + 1, 1000U);
}
TEST(atomic_tickets) { LAUNCH(atomic_tickets, 5, 37)(zeros<u32>(2), zeros<u32>(200)); }

/// Each counter takes a number of steps that does not depend on their order.
VKCC_KERNEL void wrapping_counters(u32 *counters, u32 *taken) {
  VKCC_SHARED u32 near[5];
  const u32 id = vkcc::local_id(0);
  if (id < 5)
    near[id] = 9 * id;
  vkcc::barrier();
  vkcc::atomic::add(taken + vkcc::atomic::inc(near + id % 3, 11U), 1U);
  vkcc::atomic::add(taken + vkcc::atomic::dec(near + 3, 6U), 0x100U);
  vkcc::atomic::add(taken + vkcc::atomic::inc(counters + id % 7, 19U), 0x10000U);
  vkcc::atomic::bit_xor(taken + 40, vkcc::atomic::inc(counters + 7, ~0U));
  vkcc::atomic::bit_xor(taken + 41, vkcc::atomic::dec(counters + 8, ~0U));
  vkcc::barrier();
  if (id < 5)
    taken[50 + 5 * vkcc::group_id(0) + id] = near[id];
}
TEST(wrapping_counters) {
  u32 *counters = zeros<u32>(9);
  counters[7] = ~0U - 20;
  counters[8] = 20;
  LAUNCH(wrapping_counters, 3, 64)(counters, zeros<u32>(65));
}
