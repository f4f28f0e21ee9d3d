// Signed division and remainder, with every combination of signs.
#include "../execute.hpp"

LANE_TEST(signed_remainder) {
  const i32 a = i32(lane.id % 16) * 3 - 23, b = i32(lane.id / 16) * 2 - 7;
  SAME(a / b, a % b, a % 3, a % -3, a % 4, a / -4, -17 % b);
  const i64 wide = a * 0x100000001;
  SAME(wide / b, wide % b, wide % 1000, i8(i8(a) % i8(b)), i16(i16(a * 999) % i16(b)));
}
