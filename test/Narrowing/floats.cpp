// RUN: %{equals-host}
#include "Inputs/cases.hpp"

#include <cfloat>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

CASES {
  const double x = n * 0.5;
  SAME(std::sqrt(x), std::exp(x), std::log(x), std::sin(x), std::atan2(x, 2), std::pow(x, n));
  SAME(std::floor(-x), std::round(x), std::fmod(7.25, x), std::fma(x, x, 1), std::hypot(x, 1.0));
  SAME(std::erf(x), std::tgamma(x), std::cbrt(x), std::ldexp(x, n), std::lround(-x), std::ilogb(x));
  int exponent = 0;
  double whole = 0;
  SAME(std::frexp(x, &exponent), std::modf(x, &whole), std::lerp(x, 4.0, 0.5));
  SAME(exponent, whole, x * std::numbers::pi, std::nextafter(x, 2.0) > x, std::llrint(x));
  SAME(std::signbit(-x), std::isnan(x), std::isinf(x / 0), std::isfinite(x), std::isnormal(x));
  SAME(std::fpclassify(x) == FP_NORMAL, std::copysign(x, -1.0), std::fmin(x, NAN), std::abs(-x));

  double least = DBL_MAX, most = std::numeric_limits<double>::lowest();
  for (int i = 0; i < n; ++i)
    least = std::fmin(least, x - i), most = std::fmax(most, x - i);
  SAME(least, most, x + DBL_EPSILON * 2 > x, x > DBL_MIN, x < HUGE_VAL);

  const std::complex<double> z(x, -2), w[] = {{1, 2}, {3, 4}};
  SAME((z * w[n - 2]).real(), (z / w[n - 3]).imag(), std::abs(z), std::exp(z).real(), std::norm(z));
  SAME(std::sqrt(z).imag(), reinterpret_cast<const double *>(w)[n]);
}
