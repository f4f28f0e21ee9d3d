// Code that the optimiser turns into intrinsics or odd integer widths.
#include "../execute.hpp"

LANE_TEST(closed_form_sums) {
  u32 sum = 0, squares = 0;
  for (u32 i = 0; i < lane[0] % 300; ++i) {
    sum += i;
    squares += i * i;
  }
  SAME(sum, squares);
}

LANE_TEST(saturation) {
  const auto clamp = [](i64 x, i64 low, i64 high) { return x < low ? low : x > high ? high : x; };
  const u32 a = lane[0], b = lane[1];
  SAME(a + b < a ? ~0U : a + b, a > b ? a - b : 0, a > b ? a - b : b - a, (a > b) - (a < b));
  SAME(i8(clamp(i8(a) + i8(b), -128, 127)), i16(clamp(i16(a) - i16(b), -32768, 32767)));
  SAME(u8(clamp(u8(a) + u8(b), 0, 255)),
       i32(clamp(i64(i32(a)) + i32(b), -0x80000000L, 0x7fffffff)));
}

LANE_TEST(high_halves) {
  SAME(u32(u64(lane[0]) * lane[1] >> 32), i32(i64(lane.get<i32>(0)) * lane.get<i32>(1) >> 32));
  SAME(u64(u128(lane.get<u64>(0)) * lane.get<u64>(2) >> 64));
  SAME(i64(i128(lane.get<i64>(0)) * lane.get<i64>(2) >> 64));
}

LANE_TEST(long_rotations) {
  const u64 x = lane.get<u64>(0), y = lane.get<u64>(2);
  SAME(x << 1 | x >> 63, x << 31 | x >> 33, x << 32 | x >> 32, x << 40 | x >> 24, x << 63 | x >> 1);
  SAME(x << 7 | y >> 57, x << 32 | y >> 32, x << 45 | y >> 19);
}

LANE_TEST(shuffled_bits) {
  u32 x = lane[0], reversed = 0, ones = 0;
  SAME(x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24, x << 5 | lane[1] >> 27);
  for (u32 i = 0; i < 8; ++i)
    reversed |= (x >> i & 1) << (7 - i);
  for (; x != 0; x &= x - 1)
    ++ones;
  SAME(u8(reversed), ones);
}

LANE_TEST(small_sets) {
  const u32 x = lane.id % 11;
  SAME(x == 1 || x == 4 || x == 6 || x == 8);
  bool flags[4];
  for (u32 i = 0; i < 4; ++i)
    flags[i] = lane[i] % 2 != 0;
  SAME(flags[0] + flags[1] + flags[2] + flags[3], flags[0] != flags[1], flags[2] < flags[3]);
}
