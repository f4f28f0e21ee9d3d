// Code that a driver or vkcc once got wrong.
#include "../execute.hpp"

LANE_TEST(small_product_overflows) {
  const u32 a = lane.get<u8>(0), b = lane.get<u8>(1), c = lane.get<u16>(2), d = lane.get<u16>(3);
  SAME(a * b > 255, c * d > 65535, a * b > 255 ? 14 : a * b);
}

LANE_TEST(choice_beside_unwritten_memory) {
  u32 never[4];
  const u32 index = lane.get<u32>(0), own = lane.get<u32>(1);
  const u32 *from = index % 8 < 9 - own % 2 ? &own : &never[index % 4];
  SAME(*from);
}

// NOLINTBEGIN(bugprone-inc-dec-in-conditions): this shape is the trap.
LANE_TEST(flags_through_tangled_loops) {
  u32 fuel = 12, sum = 0;
  const u32 x = lane.get<u32>(0);
  if (x & 1)
    goto last;
first:
  if (fuel != 0 && (x & 2) && fuel-- != 0)
    goto middle;
again:
  sum += 3;
middle:
  if (fuel != 0 && (x >> fuel & 1) && fuel-- != 0)
    goto first;
last:
  for (u32 i = 0; i < (x >> 8) % 4; ++i)
    if (fuel != 0 && (x >> i & 16) && fuel-- != 0)
      goto again;
  SAME(sum, fuel);
}
// NOLINTEND(bugprone-inc-dec-in-conditions)

LANE_TEST(vector_with_an_unset_lane) {
  using Words = u32 __attribute__((vector_size(8)));
  using Quarters = u16 __attribute__((vector_size(8)));
  Words words;
  words[0] = lane.get<u32>(0);
  const auto quarters = Quarters(words);
  SAME(u16(quarters[0]), u16(quarters[1]));
}

LANE_TEST(division_by_constants) {
  const u64 x = lane.get<u64>(0);
  const i64 y = lane.get<i64>(1);
  SAME(x / 7, x % 1000000007, x / 10000000000ULL, y / 3, y % -1000, y / 86400000000LL);
}
