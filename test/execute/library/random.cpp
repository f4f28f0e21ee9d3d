// The engines and integer distributions of <random>. The real ones compute in long double.
#include "../execute.hpp"

#include <algorithm>
#include <array>
#include <random>

LANE_TEST(engines) {
  std::minstd_rand small(lane[0]);
  std::ranlux24_base lagged(lane[1]);
  for (int i = 0; i < 2; ++i)
    SAME(small(), lagged());
}

VKCC_KERNEL void twister(u32 *out) {
  std::mt19937 engine(vkcc::global_id(0));
  engine.discard(700);
  out[vkcc::global_id(0)] = engine();
}
TEST(twister) { LAUNCH(twister, 1, 8)(zeros<u32>(8)); }

LANE_TEST(integer_distributions) {
  std::minstd_rand engine(lane[0]);
  SAME(std::uniform_int_distribution(-3, 1000)(engine));
  std::array cards{1, 2, 3, 4, 5, 6, 7};
  std::shuffle(cards.begin(), cards.end(), engine);
  SAME(cards);
}
