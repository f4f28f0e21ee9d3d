// Barriers after divergent code, and after some invocations have returned.
#include "../execute.hpp"

namespace {
/// A value for each invocation, which the others can read.
struct Board {
  u32 *values;
  u32 self = vkcc::local_id(0);

  explicit Board(u32 first) {
    VKCC_SHARED u32 storage[64];
    values = storage;
    values[self] = first;
    vkcc::barrier();
  }
  u32 trade(u32 value, u32 distance) const {
    values[self] = value;
    vkcc::barrier();
    const u32 other = values[(self + distance) % 64];
    vkcc::barrier();
    return other;
  }
};
} // namespace

LANE_TEST(barrier_after_divergence) {
  const Board board(0);
  u32 x = lane[0];
  if (x % 2 != 0)
    for (u32 i = 0; i < lane[1] % 7; ++i)
      x = x * 3 + 1;
  else if (x % 4 == 0)
    x = ~x;
  SAME(board.trade(x, 33));
}

LANE_TEST(return_before_a_barrier) {
  VKCC_SHARED u32 values[64];
  const u32 i = vkcc::local_id(0);
  if (i >= 41)
    return;
  values[i] = lane[0];
  vkcc::barrier();
  SAME(values[40 - i]);
}

LANE_TEST(whole_subgroups_return) {
  const Board board(lane[0]);
  if (board.self < 32)
    return;
  SAME(board.trade(lane[1], 7));
}

LANE_TEST(barrier_in_the_branch_that_stays) {
  const Board board(lane[0]);
  if (lane[1] % 3 != 0) {
    SAME(board.trade(lane[2], 9));
  } else {
    SAME(7);
    return;
  }
  SAME(board.trade(lane[3], 40));
}

LANE_TEST(returns_from_a_loop_with_barriers) {
  const Board board(lane[0]);
  u32 kept[3] = {1, 2, 3};
  for (u32 round = 0;; ++round) {
    for (u32 i = 0; i < 3; ++i)
      if (lane[round + i] % 16 == 5 || round == lane[15] % 8)
        return;
    kept[round % 3] += board.trade(kept[lane[round] % 3] + lane.id, round + 1);
    SAME(kept[round % 3]);
  }
}

LANE_TEST(tree_that_sheds_invocations) {
  const Board board(lane[0]);
  for (u32 half = 32; half > 0; half /= 2) {
    if (board.self >= half)
      return;
    board.values[board.self] += board.values[board.self + half];
    vkcc::barrier();
  }
  SAME(board.values[0]);
}

LANE_TEST(barriers_under_uniform_conditions) {
  const Board board(lane[0]);
  u32 x = lane[1];
  for (u32 round = 0; round < 2 + vkcc::group_id(0); ++round) {
    if (board.trade(x, 64 - board.self) % 2 != 0)
      x += board.trade(x, 5);
    else
      x ^= board.trade(~x, 50);
  }
  SAME(x);
}

VKCC_KERNEL void barrier_orders_global(u32 *__restrict data, u32 *__restrict out) {
  const u32 i = vkcc::local_id(0);
  data[i] = i;
  vkcc::barrier();
  data[63 - i] += 100 * i;
  vkcc::barrier();
  out[i] = data[i];
}
TEST(barrier_orders_global) {
  LAUNCH(barrier_orders_global, 1, 64)(zeros<u32>(64), zeros<u32>(64));
}
