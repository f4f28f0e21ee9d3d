// Constants that are large enough to lie in a buffer, and elements that a loop keeps in a register.
#include "../execute.hpp"

#include <array>

template <class T, unsigned Count> constexpr std::array<T, Count> squares() {
  std::array<T, Count> all{};
  for (unsigned i = 0; i < Count; ++i)
    all[i] = T(i * i + 1);
  return all;
}
constexpr auto words = squares<u32, 1024>();
constexpr auto bytes = squares<u8, 1501>();
constexpr auto reals = squares<double, 300>();
constexpr auto few = squares<u32, 8>();

LANE_TEST(large_tables) {
  const u32 i = lane.get<u32>(0);
  const u32 *either = i & 1 ? words.data() : few.data();
  SAME(words[i % 1024], bytes[i % 1501], reals[i % 300], either[i % 8]);
}

VKCC_KERNEL void sums_in_place(const u32 *in, u32 *out, u32 *same) {
  const u32 i = vkcc::global_id(0);
  for (u32 k = 0; k < in[i] % 40; ++k)
    out[i] += in[k];
  for (u32 k = 0; k < in[i] % 3; ++k) {
    same[4 * i] += same[4 * i + k];
    same[4 * i + 3] ^= k;
  }
}
TEST(sums_in_place) {
  LAUNCH(sums_in_place, 1, 64)(noise<u32>(64), noise<u32>(64), noise<u32>(256));
}
