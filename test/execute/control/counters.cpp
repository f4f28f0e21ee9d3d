// 64-bit counters of loops that walk through memory, against bounds on both sides of 32 bits.
#include "../execute.hpp"

namespace {
template <class T> void walk(Lane &lane, T bound) {
  const u32 *words = lane.in + lane.id * Lane::inputs;
  u32 sum = 0;
  T at = lane[0] % 3;
  for (; at < bound; at += 2) {
    sum += words[at];
    if (sum % 5 == 0 || at > 12)
      break;
  }
  SAME(sum, at, at == bound);
}
} // namespace

LANE_TEST(wide_counters) {
  const u64 low = lane[1] % 12, high = u64(lane[2] % 3) << 32;
  walk<u64>(lane, low + high);
  walk<u64>(lane, 0xffffffff - low);
  walk<i64>(lane, i64(low + high));
  walk<i64>(lane, i64(low - high));
  walk<i64>(lane, 0x80000000 + i64(low));
}

LANE_TEST(many_exits) {
  u32 x = lane[0], why = 0;
  for (u32 i = 0; i < 9; ++i) {
#define EXIT(number)                                                                               \
  x = x * 5 + lane[number];                                                                        \
  if (x % 23 == (number)) {                                                                        \
    why = lane[i] / ((number) + x % 3);                                                            \
    break;                                                                                         \
  }
    EXIT(1) EXIT(2) EXIT(3) EXIT(4) EXIT(5) EXIT(6) EXIT(7)
  }
  SAME(x, why);
}
