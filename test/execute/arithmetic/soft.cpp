// Our own fma and rounding, whatever the probes say of the driver's.
#include "../execute.hpp"

#include <cmath>

OPTIONS("--fma=soft --rounding=soft -ffp-contract=off");

namespace {
template <class T> void fuse(Lane &lane) {
  const T a = lane.get<T>(0) / 3, b = lane.get<T>(1) / 7, c = lane.get<T>(2);
  SAME(std::fma(a, b, c), std::fma(a, b, -(a * b)), std::fma(a, b, c * T(1e-20)));
}
} // namespace

LANE_TEST(soft_fma_float) { fuse<float>(lane); }
LANE_TEST(soft_fma_double) { fuse<double>(lane); }

LANE_TEST(soft_rounding) {
  const double values[] = {double(lane.id) - 63.5, 0x1p24 + lane.id + 1.25, -0x1p52 + lane.id / 2.0,
                           lane.get<double>(0) / 16};
  for (const double x : values)
    SAME(std::trunc(x), std::nearbyint(x), std::round(x));
}
