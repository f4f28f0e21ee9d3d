// Invocations that return, while the others go on to barriers in loops.
#include "../execute.hpp"

namespace {
/// Gives the value of the invocation `from`, which must not have returned.
u32 trade(u32 value, u32 from) {
  VKCC_SHARED u32 values[64];
  values[vkcc::local_id(0)] = value;
  vkcc::barrier();
  const u32 other = values[from];
  vkcc::barrier();
  return other;
}
} // namespace

VKCC_KERNEL void past_the_end(u32 *x, u32 count, u32 rounds) {
  const u32 i = vkcc::global_id(0);
  if (i >= count)
    return;
  u32 value = x[i];
  for (u32 round = 0; round != rounds; ++round)
    for (u32 step = 4; step != 0; step /= 2)
      value = value * 3 + trade(value, vkcc::local_id(0) ^ step);
  x[i] = value;
}
// The third workgroup has nobody left. With no elements, neither has any, and no loop may run.
TEST(past_the_end) {
  LAUNCH(past_the_end, 3, 64)(noise<u32>(192), 88, 3);
  LAUNCH(past_the_end, 3, 64)(noise<u32>(192), 0, ~0U);
}

/// Those who leave the loop early store before the others read.
VKCC_KERNEL void strided(const u32 *x, u32 *sums, u32 count) {
  VKCC_SHARED u32 latest[64];
  const u32 self = vkcc::local_id(0);
  u32 sum = 0;
  for (u32 i = self; i < count; i += 64) {
    latest[self] = x[i];
    vkcc::barrier();
    sum += latest[63 - self];
    vkcc::barrier();
  }
  latest[self] = sum + 1;
  sums[self] = sum;
}
TEST(strided) {
  const u32 counts[] = {0, 64, 128, 150};
  for (const u32 count : counts)
    LAUNCH(strided, 1, 64)(noise<u32>(192), zeros<u32>(64), count);
}

/// The one that stays writes what decides the loops, with no barrier before it reads that again.
VKCC_KERNEL void alone(u32 *counts, double *limit, u32 *out, u32 stays) {
  if (vkcc::local_id(0) != stays)
    return;
  for (u32 i = 0; i < 300; ++i)
    counts[counts[8 + i % 4] % 4] = i % 5;
  for (u32 round = 0; round < counts[counts[8] % 4]; ++round) {
    *limit = round + 0.5;
    for (u32 i = 0; i < limit[counts[12] & 1]; ++i)
      *out += trade(i + round, stays) + 1;
  }
}
TEST(alone) {
  const u32 choices[] = {0, 63, 64};
  for (const u32 stays : choices)
    LAUNCH(alone, 1, 64)(zeros<u32>(16), zeros<double>(2), zeros<u32>(1), stays);
}

LANE_TEST(returns_from_within_other_code) {
  const u32 self = vkcc::local_id(0);
  u32 x = lane[0];
  for (u32 round = 0; round < 3 + vkcc::group_id(0); ++round) {
    for (u32 i = 0; i < lane[round + 1] % 4; ++i) {
      x = x * 5 + i;
      if (self != 5 && x % 11 == 0) {
        SAME(x, round);
        return;
      }
    }
    if (round % 2 == vkcc::group_id(0))
      x += trade(x, 5);
    else
      x = x % 3 == 0 ? x + 1 : x / (lane[7] | 1);
  }
  SAME(x);
}

LANE_TEST(iterations_without_a_barrier) {
  u32 x = lane[0], passed = 0;
  for (;;) {
    x = x * 69069 + 1;
    if (x >> 30 != 0)
      continue;
    SAME(trade(x, (vkcc::local_id(0) + 17) % 64));
    if (++passed == 3)
      break;
  }
}

LANE_TEST(iterations_without_a_barrier_after_returns) {
  if (vkcc::local_id(0) >= 40)
    return;
  u32 x = lane[0];
  for (u32 passed = 0; passed < 3;) {
    x = x * 69069 + 1;
    if (x >> 30 == 0) {
      SAME(trade(x, (vkcc::local_id(0) + 17) % 40));
      ++passed;
    }
  }
}

LANE_TEST(iterations_without_a_barrier_until_a_flag) {
  VKCC_SHARED u32 passed;
  passed = 0;
  vkcc::barrier();
  for (u32 x = lane[0];;) {
    x = x * 69069 + 1;
    if (x >> 30 != 0)
      continue;
    SAME(trade(x, (vkcc::local_id(0) + 17) % 64));
    if (vkcc::local_id(0) == 0)
      ++passed;
    vkcc::barrier();
    if (passed == 3)
      break;
  }
}

/// The count comes from a loop that the invocations go round different numbers of times.
VKCC_KERNEL void count_from_a_loop(u32 *tries, const u32 *count, u32 *out) {
  const u32 self = vkcc::local_id(0);
  if (self >= 50)
    return;
  u32 rounds = 0;
  for (;;) {
    if (vkcc::atomic::add(tries + self, 1U) < self % 5)
      continue;
    rounds = *count;
    if (rounds != 0)
      break;
  }
  for (u32 round = 0; round < rounds; ++round)
    out[self] += trade(round + self, (self + 20) % 50);
}
TEST(count_from_a_loop) {
  u32 *count = zeros<u32>(1);
  *count = 3;
  LAUNCH(count_from_a_loop, 1, 64)(zeros<u32>(64), count, zeros<u32>(64));
}
