// Selects and phis of pointers, within a space and across spaces.
#include "../execute.hpp"

namespace {
constexpr u32 primes[] = {2, 3, 5, 7};

struct Spaces {
  u32 own[4] = {10, 20, 30, 40};
  u32 *global, *shared;

  explicit Spaces(Lane &lane) : global(lane.out + lane.id * Lane::results + 128) {
    VKCC_SHARED u32 rows[64][4];
    shared = rows[vkcc::local_id(0)];
    for (u32 i = 0; i < 4; ++i)
      shared[i] = lane[i];
  }
  u32 *pick(u32 choice) { return choice % 3 == 0 ? own : choice % 3 == 1 ? global : shared; }
  void show(Lane &lane) const {
    for (u32 i = 0; i < 4; ++i)
      SAME(own[i], shared[i]);
  }
};
} // namespace

VKCC_KERNEL void select_between_buffers(u32 *a, u32 *b, const u32 *choices) {
  const u32 i = vkcc::global_id(0);
  u32 *from = a + i, *to = b + i;
  for (u32 round = choices[i] % 4; round > 0; --round) {
    *to += *from * round;
    u32 *old = from;
    from = to;
    to = old;
  }
  (choices[i] > 0x7fffffff ? a : b)[i] ^= 1;
}
TEST(select_between_buffers) {
  LAUNCH(select_between_buffers, 1, 64)(noise<u32>(64), noise<u32>(64), noise<u32>(64));
}

LANE_TEST(select_between_shared_arrays) {
  VKCC_SHARED u32 ping[64], pong[64];
  const u32 i = vkcc::local_id(0);
  u32 *from = ping, *to = pong;
  from[i] = lane[0];
  for (u32 reach = 1; reach < 64; reach *= 2) {
    vkcc::barrier();
    to[i] = from[i] + (i >= reach ? from[i - reach] : 0);
    to = from;
    from = from == ping ? pong : ping;
  }
  SAME(from[i]);
}

LANE_TEST(select_across_spaces) {
  Spaces spaces(lane);
  const u32 *from = lane[4] % 4 == 0 ? primes : spaces.pick(lane[5]);
  u32 *to = spaces.pick(lane[6]);
  to[lane[7] % 4] += from[lane[8] % 4];
  reinterpret_cast<u8 *>(to)[lane[9] % 16] = 0xee;
  SAME(from == to, from == primes, from != nullptr);
  spaces.show(lane);
}

LANE_TEST(phi_across_spaces) {
  Spaces spaces(lane);
  u32 *at = spaces.own;
  for (u32 step = 0; step < lane[4] % 6; ++step) {
    u32 *next = spaces.pick(lane[5 + step]) + step % 4;
    *next += *at + step;
    at = next;
  }
  spaces.show(lane);
}

LANE_TEST(copy_across_spaces) {
  Spaces spaces(lane);
  __builtin_memmove(spaces.pick(lane[4]) + 1, spaces.pick(lane[5]), lane[6] % 13);
  spaces.show(lane);
}

LANE_TEST(atomic_across_spaces) {
  VKCC_SHARED u32 count;
  if (vkcc::local_id(0) == 0)
    count = 0;
  vkcc::barrier();
  vkcc::atomic::add(lane[0] % 2 != 0 ? &count : lane.out + 200, lane[1]);
  vkcc::barrier();
  SAME(count);
}
