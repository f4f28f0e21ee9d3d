// <bit>.
#include "../execute.hpp"

#include <bit>

namespace {
template <class T> void count_bits(Lane &lane) {
  const T x = T(lane.get<T>(0) >> lane[2] % (8 * sizeof(T)));
  const i32 turn = lane.get<i8>(3);
  SAME(std::popcount(x), std::countl_zero(x), std::countr_zero(x), std::countl_one(x));
  SAME(std::rotl(x, turn), std::rotr(x, 3), std::has_single_bit(x), u32(std::bit_width(x)));
  SAME(std::bit_floor(x), std::bit_ceil(T(x / 2)));
}
} // namespace

LANE_TEST(bit_functions) {
  count_bits<u8>(lane);
  count_bits<u16>(lane);
  count_bits<u32>(lane);
  count_bits<u64>(lane);
  SAME(__builtin_bswap16(lane.get<u16>(0)), __builtin_bswap64(lane.get<u64>(0)));
  SAME(std::bit_cast<float>(lane[0] >> 9 | 0x3f800000));
}
