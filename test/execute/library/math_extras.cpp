// What the accuracy sweep leaves out of <cmath>, <complex> and <vkcc/math.hpp>.
#include "../execute.hpp"

#include <vkcc/math.hpp>

#include <cmath>
#include <complex>
#include <numbers>

namespace {
template <class T> void integer_results(Lane &lane) {
  const T x = T(i32(lane.id) - 64) / 4, y = lane.get<T>(0) * T(1e12);
  SAME(std::lround(x), std::llround(y), std::lrint(x), std::llrint(y));
  SAME(std::scalbn(x, lane.get<i8>(1) / 2), std::scalbln(y, lane.get<i64>(2) | 0x10000));
}

template <class T> void composites(Lane &lane) {
  const T x = lane.get<T>(0), y = lane.get<T>(1), t = std::fabs(lane.get<T>(2)) / 8;
  NEAR(4, std::hypot(x, y, t), std::lerp(x + 9, y + 9, t), x * std::numbers::pi_v<T>);
  NEAR(16, std::pow(x, 2), std::pow(t, T(0.5)), std::pow(T(2), x), std::pow(T(10), y));
  SAME(std::isnan(std::nan("")), std::isnormal(x));
  NEAR(256, std::beta(t + 1, t + 2), std::legendre(3, T(0.9) + t / 10), std::expint(t + 1));
}

template <class T> void complex_powers(Lane &lane) {
  const std::complex<T> a(2 + lane.get<T>(0) / 8, 1), b(1, lane.get<T>(1) / 64);
  NEAR(64, std::pow(a, b).real(), std::pow(a, b).imag(), std::pow(a, T(0.3)).imag());
  NEAR(64, std::pow(b, 3).real(), std::polar(a.real(), b.imag()).imag(), std::log10(a).real());
  SAME(std::proj(std::complex<T>(a.real(), -T(INFINITY))).real(), std::proj(a).real());
}

template <class T> void high_product(Lane &lane) {
  SAME(vkcc::mul_hi(lane.get<T>(0), lane.get<T>(2)));
}
} // namespace

LANE_TEST(float_integer_results) { integer_results<float>(lane); }
LANE_TEST(double_integer_results) { integer_results<double>(lane); }
LANE_TEST(float_composites) { composites<float>(lane); }
LANE_TEST(double_composites) { composites<double>(lane); }
LANE_TEST(float_complex_powers) { complex_powers<float>(lane); }
LANE_TEST(double_complex_powers) { complex_powers<double>(lane); }

LANE_TEST(high_products) {
  high_product<i8>(lane);
  high_product<u16>(lane);
  high_product<i32>(lane);
  high_product<u32>(lane);
  high_product<i64>(lane);
  high_product<u64>(lane);
  const i32 a = lane.get<i32>(0), b = lane.get<i32>(1);
  assert(vkcc::mul_hi(a, b) == i64(a) * b >> 32);
}

LANE_TEST(functions_by_address) {
  using Function = float (*)(float);
  const Function table[] = {::expf, ::floorf, ::sqrtf, ::atanf};
  NEAR(5, table[lane.id % 4](std::fabs(lane.get<float>(0))));
}

LANE_TEST(half_precision) {
  using namespace vkcc::half_precision;
  const float x = lane.get<float>(0), y = std::fabs(lane.get<float>(1)) + 0.01F;
  NEAR(8192, sin(x), cos(x), tan(x), exp(x), exp2(x), exp10(x), log(y), log2(y), log10(y));
  NEAR(8192, powr(y, x), sqrt(y), rsqrt(y), recip(y), divide(x, y));
}

// Vulkan bounds the absolute error of sin, cos and log2, so these stay away from their zeros.
LANE_TEST(native) {
  using namespace vkcc::native;
  const float x = 0.8F + lane.get<float>(0) / 32, y = 11 + lane.get<float>(1);
  NEAR(1 << 15, sin(x), cos(x), tan(x));
  NEAR(64, exp(x), exp2(y), exp10(x), log(y), log2(y), log10(y), powr(y, x));
  NEAR(6, sqrt(y), rsqrt(y), recip(y), divide(x, y));
}
