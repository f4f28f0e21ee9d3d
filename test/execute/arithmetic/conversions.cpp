// Conversions between integers and floating-point types.
#include "../execute.hpp"

namespace {
template <class T> void from_integers(Lane &lane) {
  SAME(T(lane.get<i8>(0)), T(lane.get<u16>(0)), T(lane.get<i32>(0)), T(lane[0]), T(lane[0] > 9));
  SAME(T(lane.get<i64>(0) >> lane[4] % 64), T(lane.get<u64>(0) >> lane[4] % 64));
  SAME(T(lane.get<i128>(0) >> lane[4] % 128), T(lane.get<u128>(0) >> (1 + lane[4] % 127)));
  // Just off a tie, which a conversion in two steps rounds the wrong way.
  SAME(T((u64(1) << 60) + (u64(1) << 36) + lane.id % 2));
}

template <class T> void to_integers(Lane &lane) {
  const T x = lane.get<T>(0), positive = x < 0 ? -x : x;
  SAME(i8(x * 15), u8(positive * 31), i16(x * 4000), i32(x * T(2e8)), u32(positive * T(5e8)));
  SAME(i64(x * T(1e18)), u64(positive * T(2e18)), i64(x), i128(x * T(1e30)),
       u128(positive * T(4e37)));
}
} // namespace

LANE_TEST(integers_to_float) { from_integers<float>(lane); }
LANE_TEST(integers_to_double) { from_integers<double>(lane); }
LANE_TEST(float_to_integers) { to_integers<float>(lane); }
LANE_TEST(double_to_integers) { to_integers<double>(lane); }

LANE_TEST(between_float_and_double) {
  const double x = lane.get<double>(0) / 3;
  SAME(float(x), double(lane.get<float>(1)), float(x * 1e300), double(float(x)) == x);
  SAME(float(1 + lane.id * 0x1p-25));
}

/// The way through float rounds, and must not be dropped.
LANE_TEST(to_float_and_back) {
  const u32 word = lane[0] >> 2;
  const i32 number = lane.get<i32>(1) / 4;
  SAME(u32(float(word)), i32(float(word)), i32(float(number)), i64(float(number)));
  const float any = float(lane[2]);
  SAME(any < 0x1p30F ? i32(any) : 0, i64(double(lane.get<i64>(3) >> 2)));
  const float real = lane.get<float>(5) * 100;
  SAME(float(i32(real)), double(i32(real)));
}
