// Loops with more than one way in.
#include "../execute.hpp"

LANE_TEST(two_entries) {
  u32 x = lane[0], y = 1, fuel = lane[1] % 12;
  if (lane[2] % 2 != 0)
    goto second;
first:
  x = x * 3 + y;
  if (fuel-- == 0)
    goto done;
second:
  y += x >> 3;
  if (y % 8 != 0)
    goto first;
done:
  SAME(x, y, fuel);
}

LANE_TEST(state_machine) {
  u32 at = 0, a = 1, b = 2, old = 0;
  if (lane[15] % 3 == 0)
    goto swap;
  if (lane[15] % 3 == 1)
    goto scale;
add:
  a += b;
  if (++at >= 14)
    goto done;
  if (lane[at] % 2 != 0)
    goto scale;
swap:
  old = a;
  a = b;
  b = old;
  if (++at >= 14)
    goto done;
  if (lane[at] % 3 == 0)
    goto swap;
  if (lane[at] % 3 == 1)
    goto add;
scale:
  b *= 5;
  if (++at < 14) {
    if (lane[at] % 2 != 0)
      goto swap;
    goto add;
  }
done:
  SAME(a, b, old, at);
}

LANE_TEST(duffs_device) {
  u32 sum = 0, at = 0, rounds = lane[0] % 3 + 1;
  switch (lane[1] % 3) {
  case 0:
    do {
      sum += lane[at++];
      [[fallthrough]];
    case 2:
      sum ^= lane[at++];
      [[fallthrough]];
    case 1:
      sum *= lane[at++] | 1;
    } while (--rounds > 0);
  }
  SAME(sum, at);
}

LANE_TEST(jump_into_an_inner_loop) {
  u32 i = 1, j = 2;
  for (u32 round = 0; round < 2; ++round) {
    if (lane[round] % 2 != 0)
      goto inside;
    for (i = 0; i < 3; ++i)
      for (j = 0; j < lane[i + 2] % 4; ++j) {
        SAME(i * 10 + j);
      inside:
        SAME(round);
      }
  }
}
