// Stores through byte pointers, and neighbouring lanes that write parts of one word.
#include "../execute.hpp"

VKCC_KERNEL void adjacent_global(const u8 *in, u8 *bytes, i16 *halves, bool *flags) {
  const u32 i = vkcc::global_id(0);
  if (i % 5 == 4)
    return;
  bytes[i] += in[i] + 1;
  halves[i] = i8(in[i]) * 3;
  flags[i] = in[i] > 100;
}
TEST(adjacent_global) {
  LAUNCH(adjacent_global, 3, 37)(noise<u8>(120) + 3, noise<u8>(120) + 1, noise<i16>(120) + 1,
                                 zeros<bool>(120));
}

LANE_TEST(adjacent_shared) {
  VKCC_SHARED u8 bytes[64];
  VKCC_SHARED i16 halves[64];
  const u32 i = vkcc::local_id(0);
  bytes[i] = lane.get<u8>(0);
  halves[63 - i] = lane.get<i16>(1);
  vkcc::barrier();
  SAME(bytes[(i + 1) % 64], halves[i]);
}

VKCC_KERNEL void bytes_of_global_words(u32 *words, float *reals) {
  const u32 i = vkcc::global_id(0);
  reinterpret_cast<u8 *>(words + i)[i % 4] ^= 0x5a;
  words[i] += 1;
  reals[i] = 1.5F;
  reinterpret_cast<char *>(reals)[4 * i + 2] = char(i);
  reals[i] *= 2;
}
TEST(bytes_of_global_words) {
  LAUNCH(bytes_of_global_words, 1, 64)(noise<u32>(64), zeros<float>(64));
}

LANE_TEST(bytes_of_private_values) {
  u64 wide = lane.get<u64>(0);
  float real = 1;
  u32 words[3] = {lane[2], lane[3], lane[4]};
  reinterpret_cast<u8 *>(&wide)[lane[5] % 8] = 0x77;
  reinterpret_cast<u8 *>(&real)[lane[6] % 3] = 0x81;
  reinterpret_cast<u8 *>(words)[lane[7] % 12] += 1;
  SAME(wide, real, words[0], words[1], words[2], reinterpret_cast<i8 *>(words)[lane[8] % 12]);
}
