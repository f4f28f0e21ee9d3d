// -ffast-math gives up last bits, and no more.
#include "../execute.hpp"

#include <cmath>

OPTIONS("-ffast-math");

LANE_TEST(fast_math) {
  const float x = std::fabs(lane.get<float>(0)) + 2, y = std::fabs(lane.get<float>(1)) + 1;
  NEAR(8, x / y, std::sqrt(x), x * y + x, 1 / std::sqrt(y));
  NEAR(64, std::exp(y), std::log(x), std::pow(x, 1.5F));
  NEAR(1 << 13, std::sin(x / 4) + 2, std::cos(y / 4) + 2);
}
