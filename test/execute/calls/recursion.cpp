// Recursion.
#include "../execute.hpp"

namespace {
u32 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
u32 ackermann(u32 m, u32 n) {
  if (m == 0)
    return n + 1;
  return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

u64 odd_step(u64 x, u32 depth);
u64 even_step(u64 x, u32 depth) { return depth == 0 ? x : odd_step(x / 2, depth - 1) * 3 + x; }
u64 odd_step(u64 x, u32 depth) { return depth == 0 ? ~x : even_step(x * 3 + 1, depth - 1) ^ x; }

struct Frame {
  const Frame *caller;
  u32 values[2];
};
u32 sum_of_frames(const Frame *caller, u32 depth, u32 seed) {
  Frame frame{caller, {seed, depth}};
  if (depth > 0) {
    const u32 below = sum_of_frames(&frame, depth - 1, seed * 7 + 1);
    return below - frame.values[below % 2];
  }
  u32 sum = 0;
  for (const Frame *at = &frame; at; at = at->caller)
    sum = sum * 3 + at->values[sum % 2];
  return sum;
}

void quicksort(u32 *first, u32 *last) {
  if (last - first < 2)
    return;
  const u32 pivot = *first;
  u32 *hole = first;
  for (u32 *at = first + 1; at != last; ++at) {
    if (*at < pivot) {
      *hole++ = *at;
      *at = *hole;
    }
  }
  *hole = pivot;
  quicksort(first, hole);
  quicksort(hole + 1, last);
}

struct Range {
  float low, high;
};
Range extremes(const Lane &lane, u32 first, u32 count) {
  if (count == 1)
    return {lane.get<float>(first), lane.get<float>(first)};
  const Range a = extremes(lane, first, count / 2);
  const Range b = extremes(lane, first + count / 2, count - count / 2);
  return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}
} // namespace

LANE_TEST(direct_recursion) { SAME(fibonacci(lane.id % 11), ackermann(lane.id % 3, lane[0] % 4)); }
LANE_TEST(mutual_recursion) { SAME(even_step(lane.get<u64>(0), lane[2] % 40)); }
LANE_TEST(pointers_into_frames) { SAME(sum_of_frames(nullptr, lane.id % 9, lane[0])); }

LANE_TEST(recursion_returning_structs) {
  const Range range = extremes(lane, 0, 1 + lane.id % 16);
  SAME(range.low, range.high);
}

LANE_TEST(recursion_over_two_spaces) {
  u32 own[12];
  u32 *values = lane.id % 2 != 0 ? own : lane.out + lane.id * Lane::results + 128;
  for (u32 i = 0; i < 12; ++i)
    values[i] = lane[i];
  quicksort(values, values + 12);
  for (u32 i = 0; i < 12; ++i)
    SAME(values[i]);
}
