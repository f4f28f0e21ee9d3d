// Loops, and exits of one and several levels.
#include "../execute.hpp"

LANE_TEST(break_from_do_while) {
  u32 i = 0, x = lane[0];
  do {
    x = x * 5 + 1;
    if (x % 7 == 0)
      break;
    if (x % 3 == 0)
      continue;
    SAME(x);
  } while (++i < lane[1] % 9);
  do {
    if (lane[2] % 2 != 0)
      break;
    x = ~x;
  } while (false);
  SAME(i, x);
}

namespace {
u32 search(const Lane &lane) {
  for (u32 i = 0; i < 4; ++i)
    for (u32 j = i; j < 5; ++j)
      for (u32 k = 0;; ++k) {
        if ((lane[i] + lane[j + k]) % 23 == 0)
          return i * 100 + j * 10 + k;
        if (k >= lane[j] % 4)
          break;
      }
  return 999;
}
} // namespace

LANE_TEST(return_from_nested_loops) { SAME(search(lane)); }

LANE_TEST(multi_level_exits) {
  u32 path = 0;
  for (u32 i = 0; i < 4; ++i) {
    for (u32 j = 0; j < 4; ++j) {
      for (u32 k = 0; k < 3; ++k) {
        path = path * 7 + lane[i + j + k] % 16;
        if (path % 11 == 0)
          goto next_row;
        if (path % 13 == 0)
          goto next_column;
        if (path % 37 == 0)
          goto done;
      }
      path += 1;
    next_column:
      path += 2;
    }
    path += 4;
  next_row:
    SAME(path);
  }
  path += 8;
done:
  SAME(path);
}

LANE_TEST(values_that_leave_a_loop) {
  u32 a = lane[0], b = lane[1], previous = 0, steps = 0;
  while (b != 0 && (a > 9 || ++steps < 3)) {
    previous = a;
    a = b;
    b = previous % b;
  }
  SAME(a, b, previous, steps);
}
