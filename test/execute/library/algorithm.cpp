// <algorithm> and <numeric>.
#include "../execute.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace {
std::array<u32, 12> small_values(const Lane &lane) {
  std::array<u32, 12> values;
  std::generate(values.begin(), values.end(), [&, i = 0U]() mutable { return lane[i++] % 10; });
  return values;
}
} // namespace

LANE_TEST(searching) {
  const auto v = small_values(lane);
  const auto [low, high] = std::minmax_element(v.begin(), v.end());
  SAME(low - v.begin(), high - v.begin(), std::find(v.begin(), v.end(), 3) - v.begin());
  SAME(std::ranges::count(v, 0U), std::ranges::any_of(v, [](u32 x) { return x == 7; }));
  SAME(std::clamp(v[0], 2U, 6U), std::min({v[1], v[2], v[3]}), std::max(v[4], 5U));
  SAME(std::equal(v.begin(), v.begin() + 2, v.begin() + 2), v < small_values(lane));
}

LANE_TEST(rearranging) {
  auto v = small_values(lane);
  std::reverse(v.begin(), v.begin() + lane[12] % 12);
  std::rotate(v.begin(), v.begin() + lane[13] % 12, v.end());
  std::next_permutation(v.begin(), v.end());
  std::copy_backward(v.begin(), v.begin() + lane[14] % 9, v.begin() + 10);
  std::fill(std::unique(v.begin(), std::remove(v.begin(), v.end(), 4)), v.end(), 99);
  SAME(v);
}

LANE_TEST(numeric) {
  auto v = small_values(lane), w = v;
  std::iota(w.begin(), w.end(), lane.id);
  SAME(std::accumulate(v.begin(), v.end(), u64(1) << 40), std::reduce(v.begin(), v.end()));
  SAME(std::inner_product(v.begin(), v.end(), w.begin(), 0U));
  std::partial_sum(v.begin(), v.end(), w.begin());
  SAME(w, std::lower_bound(w.begin(), w.end(), 20) - w.begin());
  SAME(std::gcd(lane[0], lane[1]), std::lcm(v[0], v[1]), std::midpoint(lane[2], lane[3]));
}
