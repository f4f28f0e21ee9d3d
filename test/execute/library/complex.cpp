// <complex>.
#include "../execute.hpp"

#include <complex>

namespace {
template <class T> void calculate(Lane &lane) {
  // Small integers, so that products are exact with or without fma.
  const std::complex<T> a(T(lane[0] % 9) + 1, T(lane[1] % 9) - 4), b(T(lane[2] % 5) + 1, 2);
  const auto product = a * b - std::conj(a), quotient = a * b / b;
  SAME(product.real(), product.imag(), std::norm(a), a == b);
  NEAR(16, quotient.real(), std::abs(a), std::arg(b), std::sqrt(a).real(), std::exp(b).imag());
}
} // namespace

LANE_TEST(complex_float) { calculate<float>(lane); }
LANE_TEST(complex_double) { calculate<double>(lane); }
