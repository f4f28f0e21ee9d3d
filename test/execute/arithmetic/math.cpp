// Math functions where drivers' own go wrong. The accuracy sweep covers the rest.
#include "../execute.hpp"

#include <cmath>

namespace {
template <class T> void hard_arguments(Lane &lane) {
  const T sign = lane.id % 2 != 0 ? -1 : 1, power = T(i32(lane.id % 9) - 4);
  SAME(std::tanh(sign * 100), std::pow(sign * T(0), power), std::pow(sign - 2, power + T(0.5)));
  NEAR(16, std::pow(T(-2.5), power), std::pow(lane.get<T>(0) - 9, 3));
}

template <class T> void large_angles(Lane &lane) {
  const T x = lane.get<T>(0) * (lane.id % 2 != 0 ? T(1e20) : T(1000));
  NEAR(5, std::sin(x), std::cos(x));
}

template <class T> void everyday_functions(Lane &lane) {
  const T x = lane.get<T>(0), y = lane.get<T>(1);
  NEAR(4, std::exp(x), std::log(std::fabs(x)));
  NEAR(7, std::atan2(x, y), std::hypot(x, y));
  int exponent = 0;
  T whole = 0;
  SAME(std::frexp(x, &exponent), std::modf(y, &whole), std::ldexp(x, i32(lane.id) - 64));
  SAME(exponent, whole, std::lround(x));
}
} // namespace

LANE_TEST(float_hard_arguments) { hard_arguments<float>(lane); }
LANE_TEST(double_hard_arguments) { hard_arguments<double>(lane); }
LANE_TEST(float_large_angles) { large_angles<float>(lane); }
LANE_TEST(double_large_angles) { large_angles<double>(lane); }
LANE_TEST(float_functions) { everyday_functions<float>(lane); }
LANE_TEST(double_functions) { everyday_functions<double>(lane); }
