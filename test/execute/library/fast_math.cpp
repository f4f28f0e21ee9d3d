// -ffast-math gives up precision, but not the finite results of ordinary arguments.
#include "../execute.hpp"

#include <cmath>

OPTIONS("-ffast-math");

LANE_TEST(fast_functions) {
  const float x = 0.8F + lane.get<float>(0) / 32, y = 11 + lane.get<float>(1);
  NEAR(1 << 15, std::sin(x), std::cos(x), std::tan(x));
  NEAR(64, std::exp(x), std::exp2(y), std::log(y), std::log2(y), std::log10(y), std::pow(y, x));
  NEAR(8, x / y, std::sqrt(y), std::atan2(x, y), std::tanh(100 * x), std::cbrt(y));
  NEAR(8, std::exp(double(y)), std::sin(double(x)), std::log(double(y)), double(x) / y);
}

LANE_TEST(fast_powers) {
  const float base = float(i32(lane.id % 7) - 3), power = float(lane.id / 7 % 5);
  NEAR(64, std::pow(base, power) + 0.5F, std::sqrt(std::fabs(base)) + 1);
}

LANE_TEST(fast_quotients_of_powers) {
  const float x = lane.get<float>(0), y = lane.get<float>(1), power = float(lane.id % 5) - 2;
  NEAR(64, y / std::exp(x), y / std::exp2(x), y / std::pow(std::fabs(x) + 1, y / 4));
  NEAR(64, y / std::pow(float(lane.id / 5 % 4) - 1.5F, power));
}
