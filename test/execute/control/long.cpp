// More branches than may nest, so that the structurizer must lay them out as a tree.
#include "../execute.hpp"

#define TIMES_4(step, n) step(n) step((n) + 1) step((n) + 2) step((n) + 3)
#define TIMES_16(step, n)                                                                          \
  TIMES_4(step, n) TIMES_4(step, (n) + 4) TIMES_4(step, (n) + 8) TIMES_4(step, (n) + 12)
#define TIMES_64(step, n)                                                                          \
  TIMES_16(step, n) TIMES_16(step, (n) + 16) TIMES_16(step, (n) + 32) TIMES_16(step, (n) + 48)

VKCC_KERNEL void long_loop(const u32 *in, u32 *out) {
  const u32 id = vkcc::global_id(0);
  u32 x = in[id];
  for (u32 i = 0; i < in[0] % 2 + 3; ++i) {
#define STEP(n)                                                                                    \
  x = x * 69069 + (n);                                                                             \
  if (x >> 24 == 7) {                                                                              \
    out[id] += (n);                                                                                \
    if ((n) % 5 == 0)                                                                              \
      return;                                                                                      \
    if ((n) % 5 == 1)                                                                              \
      break;                                                                                       \
    continue;                                                                                      \
  }
    TIMES_64(STEP, 0) TIMES_64(STEP, 64) TIMES_64(STEP, 128) TIMES_64(STEP, 192)
  }
  out[id] ^= x;
}
TEST(long_loop) {
  const u32 *in = noise<u32>(256);
  LAUNCH(long_loop, 4, 64)(in, zeros<u32>(256));
}
