// Values of 8 and 16 bits, whose words may hold anything in the bits that nothing reads.
#include "../execute.hpp"

namespace {
struct Halves {
  _Float16 low, high;
};

/// Of a moderate size, so that no result is a NaN, whose bits are not fixed.
Halves halves(u32 bits) { return __builtin_bit_cast(Halves, (bits & 0x87ff87ff) | 0x30003000); }

Halves product_plus(Halves a, Halves b, Halves c) {
#ifdef __VKCC__
  const auto word = [](Halves x) { return __builtin_bit_cast(u32, x); };
  return __builtin_bit_cast(Halves,
                            __vkcc_add_halves(__vkcc_multiply_halves(word(a), word(b)), word(c)));
#else
  return {_Float16(_Float16(a.low * b.low) + c.low), _Float16(_Float16(a.high * b.high) + c.high)};
#endif
}

template <class Small> void mix(Lane &lane) {
  const auto *in = reinterpret_cast<const Small *>(lane.in) + lane.id;
  Small sum = in[0], most = in[1], only_stored = in[2];
  u32 total = 0;
  for (u32 i = 0; i < lane[0] % 7; ++i) {
    const Small next = in[i + 3];
    sum = Small(sum * 3 + next);
    most = next > most ? next : Small(most ^ 1);
    only_stored = Small(u32(only_stored) << 3 ^ u32(in[i + 9] >> 2));
    total += lane[i] % 2 != 0 ? sum : next;
  }
  SAME(sum, most, total, sum >> 3, u32(sum) << 20, u32(in[20]) << 24, in[21] + in[22] > 200);
  *reinterpret_cast<Small *>(lane.out + lane.id * Lane::results + 100) = only_stored;
}

template <class A, class B> u32 dot(u32 a, u32 b) {
  u32 sum = 0;
  for (int shift = 0; shift < 32; shift += 8)
    sum += A(a >> shift) * B(b >> shift);
  return sum;
}
} // namespace

LANE_TEST(bytes) { mix<u8>(lane), mix<i8>(lane); }
LANE_TEST(shorts) { mix<u16>(lane), mix<i16>(lane); }

LANE_TEST(pairs_of_halves_in_loops) {
  const Halves ratio = halves(lane[0]);
  Halves sum = halves(lane[1]), swapped = sum;
  _Float16 earlier = 0;
  for (u32 round = 0; round < lane[2] % 3; ++round) {
    for (u32 i = 0; i < lane[3] % 4; ++i) {
      earlier = sum.high;
      sum = product_plus(sum, ratio, halves(lane[4 + i]));
      if (lane[8 + i] % 3 == 0)
        sum.low = ratio.high;
    }
    swapped = product_plus({swapped.high, swapped.low}, ratio, sum);
  }
  SAME(float(sum.low), float(sum.high), float(earlier), __builtin_bit_cast(u32, swapped));
}

LANE_TEST(dot_products) {
  const u32 a = lane[0], b = lane[1];
#ifdef __VKCC__
  SAME(__vkcc_dot_signed(a, b), __vkcc_dot_unsigned(a, b), __vkcc_dot_mixed(a, b));
#else
  SAME(dot<i8, i8>(a, b), dot<u8, u8>(a, b), dot<i8, u8>(a, b));
#endif
}
