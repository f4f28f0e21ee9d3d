// Atomics on 64-bit integers and, as loops, on doubles.
#include "atomics.hpp"

OPTIONS("--float-atomics=loop");
NOT_ON_BASELINE("a 64-bit atomic cannot be emulated");

LANE_TEST(atomics_signed_64) { test_atomics<i64>(lane, lane.get<i64>(0) >> 8); }
LANE_TEST(atomics_unsigned_64) { test_atomics<u64>(lane, lane.get<u64>(0)); }
LANE_TEST(atomics_double) { test_atomics<double>(lane, double(lane.get<i32>(0)) / 4); }
