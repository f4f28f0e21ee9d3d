// The functions of <cmath> and the limits, for half and bfloat16. Part of <vkcc/math.hpp>.
#pragma once

#include "half.hpp"

#include <limits>

namespace vkcc {

// These compute in float and round the result.
#define VKCC_DETAIL_UNARY(name)                                                                    \
  template <int F> basic_float16<F> name(basic_float16<F> x) { return __builtin_##name##f(x); }
#define VKCC_DETAIL_BINARY(name)                                                                   \
  template <int F> basic_float16<F> name(basic_float16<F> x, detail::plain<basic_float16<F>> y) {  \
    return __builtin_##name##f(x, y);                                                              \
  }
#define VKCC_DETAIL_EACH(define, a, b, c, d) define(a) define(b) define(c) define(d)

VKCC_DETAIL_EACH(VKCC_DETAIL_UNARY, sin, cos, tan, sqrt)
VKCC_DETAIL_EACH(VKCC_DETAIL_UNARY, asin, acos, atan, cbrt)
VKCC_DETAIL_EACH(VKCC_DETAIL_UNARY, sinh, cosh, tanh, exp)
VKCC_DETAIL_EACH(VKCC_DETAIL_UNARY, asinh, acosh, atanh, exp2)
VKCC_DETAIL_EACH(VKCC_DETAIL_UNARY, expm1, log, log2, log10)
VKCC_DETAIL_EACH(VKCC_DETAIL_UNARY, log1p, logb, erf, erfc)
VKCC_DETAIL_EACH(VKCC_DETAIL_UNARY, tgamma, lgamma, floor, ceil)
VKCC_DETAIL_EACH(VKCC_DETAIL_UNARY, trunc, round, rint, nearbyint)
VKCC_DETAIL_EACH(VKCC_DETAIL_BINARY, pow, atan2, hypot, fdim)
VKCC_DETAIL_EACH(VKCC_DETAIL_BINARY, fmod, remainder, fmin, fmax)
VKCC_DETAIL_BINARY(copysign)

#undef VKCC_DETAIL_UNARY
#undef VKCC_DETAIL_BINARY
#undef VKCC_DETAIL_EACH

template <int F> constexpr basic_float16<F> fabs(basic_float16<F> x) {
  return basic_float16<F>::from_bits(x.bits() & 0x7fff);
}
template <int F> constexpr basic_float16<F> abs(basic_float16<F> x) { return fabs(x); }
template <int F> basic_float16<F> ldexp(basic_float16<F> x, int exponent) {
  return __builtin_ldexpf(x, exponent);
}
template <int F> basic_float16<F> frexp(basic_float16<F> x, int *exponent) {
  return __builtin_frexpf(x, exponent);
}

template <int F> constexpr bool signbit(basic_float16<F> x) { return x.bits() >= 0x8000; }
template <int F> constexpr bool isnan(basic_float16<F> x) { return __builtin_isnan(float(x)); }
template <int F> constexpr bool isinf(basic_float16<F> x) { return __builtin_isinf(float(x)); }
template <int F> constexpr bool isfinite(basic_float16<F> x) { return !isnan(x) && !isinf(x); }
template <int F> constexpr bool isnormal(basic_float16<F> x) {
  return isfinite(x) && fabs(x).bits() >= 1 << F;
}

/// x · y + z, rounded once.
template <int F>
basic_float16<F> fma(basic_float16<F> x, detail::plain<basic_float16<F>> y,
                     detail::plain<basic_float16<F>> z) {
#ifdef VKCC_DETAIL_DEVICE
  if constexpr (F == 10)
    return half::from_bits(__vkcc_fma_halves(x.bits(), y.bits(), z.bits()));
#endif
  // The product is exact. An inexact sum is made odd, so that it cannot be taken for a tie.
  const float product = float(x) * float(y), sum = __builtin_fmaf(x, y, z);
  const float part = sum - product, error = (product - (sum - part)) + (float(z) - part);
  unsigned bits = __builtin_bit_cast(unsigned, sum);
  if (bits % 2 == 0 && (error < 0 || error > 0))
    bits = (error < 0) == (sum < 0) ? bits + 1 : bits - 1;
  return __builtin_bit_cast(float, bits);
}

} // namespace vkcc

// NOLINTNEXTLINE(bugprone-std-namespace-modification): the standard allows this specialization.
template <int F> class std::numeric_limits<vkcc::basic_float16<F>> {
  using type = vkcc::basic_float16<F>;
  static constexpr int bias = (1 << (14 - F)) - 1;
  static constexpr unsigned short all_exponent = 0x7fff >> F << F;

public:
  static constexpr bool is_specialized = true, is_signed = true, is_bounded = true;
  static constexpr bool is_integer = false, is_exact = false, is_modulo = false;
  static constexpr bool has_infinity = true;
  static constexpr bool is_iec559 = F == 10, traps = false, tinyness_before = false;
  static constexpr float_round_style round_style = round_to_nearest;
  static constexpr int radix = 2, digits = F + 1;
  static constexpr int digits10 = F == 10 ? 3 : 2, max_digits10 = digits10 + 2;
  static constexpr int min_exponent = 2 - bias, max_exponent = bias + 1;
  static constexpr int min_exponent10 = F == 10 ? -4 : -37, max_exponent10 = F == 10 ? 4 : 38;

  static constexpr type min() noexcept { return type::from_bits(1 << F); }
  static constexpr type max() noexcept { return type::from_bits(all_exponent - 1); }
  static constexpr type lowest() noexcept { return -max(); }
  static constexpr type epsilon() noexcept { return type::from_bits((bias - F) << F); }
  static constexpr type round_error() noexcept { return 0.5F; }
  static constexpr type denorm_min() noexcept { return type::from_bits(1); }
  static constexpr type infinity() noexcept { return type::from_bits(all_exponent); }
  // NOLINTBEGIN(readability-identifier-naming): the standard's names.
  static constexpr bool has_quiet_NaN = true, has_signaling_NaN = true;
  static constexpr type quiet_NaN() noexcept {
    return type::from_bits(all_exponent | 1 << (F - 1));
  }
  static constexpr type signaling_NaN() noexcept { return type::from_bits(all_exponent | 1); }
  // NOLINTEND(readability-identifier-naming)
};
