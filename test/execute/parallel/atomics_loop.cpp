// Float atomics as compare-and-swap loops.
#include "atomics.hpp"

OPTIONS("--float-atomics=loop");

LANE_TEST(atomics_float_loop) { test_atomics<float>(lane, float(lane.get<i8>(0)) / 4); }
