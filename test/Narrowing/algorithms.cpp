// RUN: %{equals-host}
#include "Inputs/cases.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>
#include <span>

CASES {
  std::array<double, 6> reals{};
  std::array<long, 6> longs;
  std::iota(longs.begin(), longs.end(), -n);
  std::transform(longs.begin(), longs.end(), reals.begin(), [](long i) { return i * i * 0.5; });
  std::copy_n(reals.begin(), n - 1, reals.begin() + n);
  std::copy_backward(longs.begin(), longs.begin() + n, longs.end());
  std::fill(longs.begin(), longs.begin() + n - 1, 4);
  std::rotate(reals.begin(), reals.begin() + n - 1, reals.end());
  std::reverse(longs.begin(), longs.end());
  for (std::size_t i = 0; i < reals.size(); ++i)
    SAME(reals.at(i), longs[i]);
  std::make_heap(reals.begin(), reals.begin() + 2 * n);
  SAME(std::is_heap_until(reals.begin(), reals.end()) - reals.begin(), reals[n]);
  SAME(std::accumulate(longs.begin(), longs.end(), 0L), *std::ranges::min_element(longs));
  SAME(std::equal(longs.begin(), longs.begin() + n, longs.begin() + n), longs == longs);
  SAME(std::count(longs.begin(), longs.end(), 4), std::find(longs.begin(), longs.end(), -2)[1]);
  SAME(std::gcd(12L * n, -27L), std::midpoint(-7L, long(n)), std::clamp(-5L * n, -9L, 9L));
  SAME(std::midpoint(1.0, 1.0 * n), std::max({1.5, 0.25 * n, 2.5}));

  const std::span<const double> part = std::span(reals).subspan(n - 1);
  SAME(part.size(), part.back(), part.first(n).size());
  for (const long i : std::views::iota(0L, long(n)) | std::views::reverse)
    SAME(i);
}
