// Comparisons of a widened number with a constant. -O0 leaves them to the driver to simplify.
#include "../execute.hpp"

OPTIONS("-O0");

template <class T> static void compare(Lane &lane, T x, T constant) {
  SAME(x < constant, x <= constant, x == constant);
  SAME(x > constant, x >= constant, x * x);
}

LANE_TEST(widened_integers) {
  const i32 small = i32(lane.id) - 64, any = lane.get<i32>(0);
  SAME(__builtin_llabs(small), __builtin_llabs(-small), __builtin_llabs(any));
  compare<i64>(lane, small, 0);
  compare<i64>(lane, small, -5);
  compare<i64>(lane, any, 1000);
  compare<i64>(lane, any, 0x80000000);
  compare<i64>(lane, any, -0x80000001LL);
  compare<i64>(lane, lane[0], 1000);
  compare<u64>(lane, any, 1000);
  compare<u64>(lane, lane[0], 1000);
  compare<u64>(lane, lane[0], 0x100000000);
}

LANE_TEST(widened_floats) {
  const float tenths = float(lane.id) / 10;
  compare<double>(lane, tenths, 0.1);
  compare<double>(lane, tenths, 0.5);
  compare<double>(lane, tenths, 1e300);
  compare<double>(lane, -tenths, -1e-300);
}
