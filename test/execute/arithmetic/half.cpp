// Conversions to half precision round to nearest, ties to even.
#include "../execute.hpp"

namespace {
template <class T> u16 half_bits(T value) { return __builtin_bit_cast(u16, _Float16(value)); }
} // namespace

LANE_TEST(rounding_to_half) {
  const float step = float(lane.id);
  SAME(half_bits(1 + step * 0x1p-12F), half_bits(-65472 - step), half_bits(step * 0x1p-26F));
  SAME(half_bits(lane.get<float>(0)), half_bits(1 + 0x1p-11 + (double(step) - 64) * 0x1p-40));
}

LANE_TEST(widening_half) {
  for (u32 i = 0; i < 8; ++i)
    SAME(float(__builtin_bit_cast(_Float16, lane.get<u16>(i))));
}

VKCC_KERNEL void halves_in_buffers(const _Float16 *in, _Float16 *out) {
  const u32 i = vkcc::global_id(0);
  out[i] = in[i] * in[i + 1];
}
TEST(halves_in_buffers) {
  auto *in = zeros<_Float16>(40);
  for (int i = 0; i < 40; ++i)
    in[i] = _Float16(0.37F * float(i - 11));
  LAUNCH(halves_in_buffers, 1, 37)(in, zeros<_Float16>(40));
}
