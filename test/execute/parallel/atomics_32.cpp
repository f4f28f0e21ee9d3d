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
