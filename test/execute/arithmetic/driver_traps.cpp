// Code that a driver or vkcc once got wrong.
#include "../execute.hpp"

LANE_TEST(small_product_overflows) {
  const u32 a = lane.get<u8>(0), b = lane.get<u8>(1), c = lane.get<u16>(2), d = lane.get<u16>(3);
  SAME(a * b > 255, c * d > 65535, a * b > 255 ? 14 : a * b);
}

LANE_TEST(choice_beside_unwritten_memory) {
  u32 never[4];
  const u32 index = lane.get<u32>(0), own = lane.get<u32>(1);
  const u32 *from = index % 8 < 9 - own % 2 ? &own : &never[index % 4];
  SAME(*from);
}

// NOLINTBEGIN(bugprone-inc-dec-in-conditions): this shape is the trap.
LANE_TEST(flags_through_tangled_loops) {
  u32 fuel = 12, sum = 0;
  const u32 x = lane.get<u32>(0);
  if (x & 1)
    goto last;
first:
  if (fuel != 0 && (x & 2) && fuel-- != 0)
    goto middle;
again:
  sum += 3;
middle:
  if (fuel != 0 && (x >> fuel & 1) && fuel-- != 0)
    goto first;
last:
  for (u32 i = 0; i < (x >> 8) % 4; ++i)
    if (fuel != 0 && (x >> i & 16) && fuel-- != 0)
      goto again;
  SAME(sum, fuel);
}
// NOLINTEND(bugprone-inc-dec-in-conditions)

LANE_TEST(vector_with_an_unset_lane) {
  using Words = u32 __attribute__((vector_size(8)));
  using Quarters = u16 __attribute__((vector_size(8)));
  Words words;
  words[0] = lane.get<u32>(0);
  const auto quarters = Quarters(words);
  SAME(u16(quarters[0]), u16(quarters[1]));
}

LANE_TEST(division_by_constants) {
  const u64 x = lane.get<u64>(0);
  const i64 y = lane.get<i64>(1);
  SAME(x / 7, x % 1000000007, x / 10000000000ULL, y / 3, y % -1000, y / 86400000000LL);
}

LANE_TEST(signed_halves_shifted_to_the_top) {
  const u64 word = lane.get<i32>(0);
  const u32 half = lane.get<i16>(1);
  u64 sum = 0;
  for (u32 by = 29; by < 29 + 4; ++by)
    sum = sum * 3 + (word << by);
  SAME(word << 31, word * (u64{1} << 31), word << lane[2] % 2 * 31, sum, half << 15, half << 16);
}

VKCC_KERNEL void swapped_bytes_are_stored(const u16 *in, const u32 *words, u16 *out) {
  VKCC_SHARED u16 passed[64];
  const u32 id = vkcc::global_id(0), half = in[id];
  const auto rotate = [](u16 x, u32 by) { return u16(x << by | x >> (16 - by)); };
  out[id] = __builtin_bswap16(in[id]);
  out[64 + id] = u16((half << 8) + (half >> 8));
  out[128 + id] = __builtin_bswap16(u16(words[id]));
  out[192 + id] = u16(((words[id] & 0xFF) << 8) ^ (words[id] >> 8 & 0xFF));
  out[256 + id] = u16(__builtin_bswap32(words[id]) >> 16);
  out[320 + id] = rotate(u16(half * 3), 8);
  out[384 + id] = rotate(in[id], words[id] % 16);
  passed[id] = __builtin_bswap16(u16(half + 1));
  vkcc::barrier();
  out[448 + id] = passed[63 - id];
}
TEST(swapped_bytes_are_stored) {
  LAUNCH(swapped_bytes_are_stored, 1, 64)(noise<u16>(64), noise<u32>(64), zeros<u16>(512));
}

// On a GPU these arguments become constants.
VKCC_KERNEL void traps_in_arguments(const i32 *in, const u16 *halves, i64 *out, u16 *swapped,
                                    i32 up, i32 down, i32 most, i32 width, i32 height, u32 top,
                                    u32 count) {
  for (u32 i = vkcc::global_id(0); i < count; i += 16) {
    const u32 half = halves[i];
    swapped[i] = u16(half << up | half >> down);
    out[i] = in[i] * (most + i64{1});
    out[count + i] = i64{in[i]} * width * height;
    out[2 * count + i] = in[i] * i64{top};
  }
}
TEST(traps_in_arguments) {
  LAUNCH(traps_in_arguments, 1, 16)(noise<i32>(64), noise<u16>(64), zeros<i64>(192), zeros<u16>(64),
                                    8, 8, 0x7FFFFFFF, 1 << 16, 1 << 15, 1U << 31, 64);
}
