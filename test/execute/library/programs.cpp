// Small programs of the kinds that people bring, written with the standard library.
#include "../execute.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <variant>

namespace {

using Signal = std::span<std::complex<float>>;

void fourier_transform(Signal signal) {
  const std::size_t size = signal.size();
  for (std::size_t i = 1, j = 0; i < size; ++i) {
    std::size_t bit = size / 2;
    for (; (j & bit) != 0; bit /= 2)
      j ^= bit;
    j ^= bit;
    if (i < j)
      std::swap(signal[i], signal[j]);
  }
  for (std::size_t half = 1; half < size; half *= 2)
    for (std::size_t i = 0; i < size; ++i)
      if ((i & half) == 0) {
        const float angle = -std::numbers::pi_v<float> * float(i % half) / float(half);
        const auto twisted = signal[i + half] * std::polar(1.0F, angle);
        signal[i + half] = signal[i] - twisted;
        signal[i] += twisted;
      }
}

double call_price(double spot, double strike, double years, double volatility) {
  const auto normal = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
  const double spread = volatility * std::sqrt(years), rate = 0.03;
  const double d = (std::log(spot / strike) + rate * years) / spread + spread / 2;
  return spot * normal(d) - strike * std::exp(-rate * years) * normal(d - spread);
}

using Vector = std::array<float, 3>;

float dot(const Vector &a, const Vector &b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

struct Sphere {
  Vector centre;
  float radius;

  std::optional<float> hit(const Vector &ray) const {
    const float along = dot(centre, ray);
    const float square = radius * radius - dot(centre, centre) + along * along;
    return square > 1 ? std::optional(along - std::sqrt(square)) : std::nullopt;
  }
};

struct Floor {
  float depth;

  std::optional<float> hit(const Vector &ray) const {
    return ray[1] < 0 ? std::optional(depth / -ray[1]) : std::nullopt;
  }
};

using Matrix = std::array<std::array<double, 5>, 4>;

/// Gauss-Jordan elimination with partial pivoting. The last column becomes the solution.
void solve(Matrix &rows) {
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const auto pivot = std::ranges::max_element(rows.begin() + k, rows.end(), {},
                                                [k](const auto &row) { return std::abs(row[k]); });
    std::swap(rows[k], *pivot);
    std::ranges::transform(rows[k], rows[k].begin(),
                           [by = rows[k][k]](double x) { return x / by; });
    for (auto &row : rows)
      if (&row != &rows[k])
        std::ranges::transform(row, rows[k], row.begin(),
                               [by = row[k]](double x, double y) { return x - by * y; });
  }
}

} // namespace

// Offsets keep results away from zero, where rounding errors are many ULP.
LANE_TEST(fourier) {
  std::array<std::complex<float>, 8> signal;
  for (u32 i = 0; i < 8; ++i)
    signal[i] = {lane.get<float>(i), lane.get<float>(i + 8)};
  fourier_transform(signal);
  for (const auto value : signal)
    NEAR(16, value.real() + 200, value.imag() + 200);
}

LANE_TEST(black_scholes) {
  NEAR(64, 100 + call_price(100 + lane.get<double>(0), 100 + lane.get<double>(1),
                            9 + lane.get<double>(2), 0.2));
}

LANE_TEST(ray_cast) {
  Vector ray{float(lane.id % 16) - 7.5F, float(i32(lane.id / 16)) - 3.5F, 12};
  const float length = std::hypot(ray[0], ray[1], ray[2]);
  for (float &part : ray)
    part /= length;
  static constexpr std::variant<Sphere, Floor> scene[] = {Sphere{{1, 0, 9}, 3}, Floor{2},
                                                          Sphere{{-4, 2, 10}, 2}};
  float nearest = std::numeric_limits<float>::infinity();
  for (const auto &shape : scene)
    if (const auto distance = std::visit([&](const auto &s) { return s.hit(ray); }, shape))
      nearest = std::min(nearest, *distance);
  NEAR(256, nearest);
}

LANE_TEST(linear_system) {
  Matrix rows;
  for (u32 i = 0; i < 4; ++i) {
    for (u32 j = 0; j < 4; ++j)
      rows[i][j] = lane.get<double>(4 * i + j) + ((i + lane.id) % 4 == j ? 50 : 0);
    rows[i][4] = 1000 + i;
  }
  solve(rows);
  NEAR(64, rows[0][4], rows[1][4], rows[2][4], rows[3][4]);
}
