// Loops that count bits, which become single instructions, and loops that only look like them.
#include "../execute.hpp"

namespace {

template <class T, class Stays, class Step, class Gain>
void walk(Lane &lane, T x, Stays stays, Step step, Gain gain) {
  u32 sum = lane[8];
  u64 rounds = 0xfffffffe;
  for (; stays(x); x = static_cast<T>(step(x)), ++rounds)
    sum += gain(x);
  SAME(x, sum, rounds);
}

template <class T> void walk_all(Lane &lane) {
  const T x = static_cast<T>(lane.get<T>(0) >> lane.id % (8 * sizeof(T)));
  const auto halve = [](T bits) { return bits >> 1; };
  const auto clear = [](T bits) { return bits & (bits - 1); };
  const auto last_bit = [](T bits) { return static_cast<u32>(bits & 1); };
  const auto stride = [&](T) { return lane[9]; };
  const auto positive = [](T bits) { return bits > 0; };
  walk(lane, x, positive, clear, stride);
  walk(lane, x, positive, halve, stride);
  walk(lane, x, positive, halve, last_bit);
  walk(lane, x, [](T bits) { return bits > 1; }, halve, last_bit);
  walk(lane, x, [](T bits) { return bits >= 16; }, halve, last_bit);
  if (x >= T{0})
    walk(lane, x, [](T bits) { return bits >> 1 != 0; }, halve, last_bit);
  if constexpr (sizeof(T) == 4) {
    walk(lane, x, positive, clear, last_bit);
    walk(lane, x, [](T bits) { return bits > 1; }, clear, stride);
    walk(lane, x, [](T bits) { return bits > 5; }, halve, stride);
    walk(lane, x, positive, [](T bits) { return bits >> 2; }, stride);
    walk(lane, x, positive, halve, [](T bits) { return static_cast<u32>(bits & 2); });
  }
}

} // namespace

LANE_TEST(bits_of_u8) { walk_all<u8>(lane); }
LANE_TEST(bits_of_i16) { walk_all<i16>(lane); }
LANE_TEST(bits_of_u32) { walk_all<u32>(lane); }
LANE_TEST(bits_of_i32) { walk_all<i32>(lane); }
LANE_TEST(bits_of_u64) { walk_all<u64>(lane); }
LANE_TEST(bits_of_i64) { walk_all<i64>(lane); }

LANE_TEST(logarithm_of_a_count) {
  u32 ones = 0, logarithm = 0;
  for (u32 x = lane[0] & lane[1]; x != 0; x &= x - 1)
    ++ones;
  SAME(ones);
  while ((ones >>= 1) != 0)
    ++logarithm;
  SAME(logarithm);
}
