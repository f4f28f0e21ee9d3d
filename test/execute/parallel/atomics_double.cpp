// The device's own atomics on doubles.
#include "atomics.hpp"

NOT_ON_BASELINE("a 64-bit atomic cannot be emulated");
NEEDS("buffer-float64-atomic-add");

LANE_TEST(atomics_double_native) { test_atomics<double>(lane, double(lane.get<i32>(0)) / 4); }
