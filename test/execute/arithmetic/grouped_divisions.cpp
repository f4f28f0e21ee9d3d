// Divisions, roots and explicit fmas that share one rare path. Any of them may be the one that needs it.
#include "../execute.hpp"

namespace {
float root(float x) { return __builtin_sqrtf(x); }
double root(double x) { return __builtin_sqrt(x); }

/// Mostly ordinary, and never so small that a result is a denormal, which a device may flush.
template <class T> T operand(const Lane &lane, u32 index) {
  const T special[] = {0, -T(0), T(__builtin_inff()), T(__builtin_nanf(""))};
  const u32 choice = lane[index + 8] % 23;
  return choice < 4 ? special[choice] : T(lane[index] % 1999) - T(300.5);
}

template <class T> void chains(Lane &lane) {
  const T a = operand<T>(lane, 0), b = operand<T>(lane, 1), c = operand<T>(lane, 2);
  const T first = a / b, second = (first + c) / a, third = root(second), fourth = c / third;
  SAME(first, second, third, fourth, first < c ? b / c : root(a), b / 3, a / (b - b));

  T x = a, y = b;
  u32 round = 0;
  do {
    const T ratio = x / y;
    y = root(ratio < 0 ? -ratio : ratio) + 1;
    x = c / y;
  } while (++round < lane[3] % 4);
  SAME(x, y);
}

float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
} // namespace

LANE_TEST(floats) { chains<float>(lane); }
LANE_TEST(doubles) { chains<double>(lane); }

LANE_TEST(fmas) {
  const float a = operand<float>(lane, 0), b = operand<float>(lane, 1) * 0.1F;
  const float product = a * b, error = fused(a, b, -product);
  const float series = fused(fused(fused(a, b, 0), b, 3), b, error);
  SAME(error, series, fused(series / a, b, operand<float>(lane, 2)), fused(0, a, b));
}
