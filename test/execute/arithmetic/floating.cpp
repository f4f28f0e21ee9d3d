// Floating-point arithmetic is IEEE's, operation by operation.
#include "../execute.hpp"

#include <cmath>

OPTIONS("-ffp-contract=off");

namespace {
template <class T> void operate(Lane &lane) {
  const T a = lane.get<T>(0) / 3, b = lane.get<T>(1) * T(1000.1), c = lane.get<T>(2);
  SAME(a + b, a - b, a * b, a / b, a * b + c, -a, 1 / c, std::sqrt(std::fabs(b)));
  SAME(std::fma(a, b, c), std::fma(a, a, -(a * a)), std::fmod(b, a), std::copysign(a, c));
  SAME(a < b, a >= c, a == c, std::fmin(a, T(1)), std::fmax(b, T(-1)));
}

template <class T> void round_all_ways(Lane &lane) {
  const T values[] = {T(i32(lane.id) - 64) / 4, lane.get<T>(0) * T(1 << 22) + T(0.25),
                      T(16777216) + T(lane.id) + T(1.25)};
  for (const T x : values)
    SAME(std::floor(x), std::ceil(x), std::trunc(x), std::round(x), std::nearbyint(x));
}

template <class T> void compensated_sum(Lane &lane) {
  T sum = T(1e7) * T(1e7), lost = 0;
  for (u32 i = 0; i < 16; ++i) {
    const T term = lane.get<T>(i) * T(100.1) - lost;
    const T next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  const T x = lane.get<T>(0);
  SAME(sum, lost, (x + T(1e18)) - T(1e18), (x + T(12582912)) - T(12582912), x * T(0.1) * 10);
}

template <class T> void special_values(Lane &lane) {
  const T values[] = {T(0), -T(0), 1, -2, T(INFINITY), -T(INFINITY), T(NAN), T(1e30)};
  const T a = values[lane.id % 8], b = values[lane.id / 8 % 8];
  const T same = a;
  SAME(a != same, std::isnan(a - b), std::isinf(a * b), std::isfinite(a), std::fpclassify(a));
  SAME(a < b, !(a >= b), a == b, a != b, std::isunordered(a, b), std::islessgreater(a, b));
  SAME(a + b, a - same, a * 0, a + 0, 0 - a, a * b, a / b, std::sqrt(a), a < b ? a : b);
  SAME(std::fmin(a, T(0.5)), std::fmax(T(0.5), b), std::signbit(a), bool(a));
}
} // namespace

LANE_TEST(float_operations) { operate<float>(lane); }
LANE_TEST(double_operations) { operate<double>(lane); }
LANE_TEST(float_rounding) { round_all_ways<float>(lane); }
LANE_TEST(double_rounding) { round_all_ways<double>(lane); }
LANE_TEST(float_compensated_sum) { compensated_sum<float>(lane); }
LANE_TEST(double_compensated_sum) { compensated_sum<double>(lane); }
LANE_TEST(float_special_values) { special_values<float>(lane); }
LANE_TEST(double_special_values) { special_values<double>(lane); }
