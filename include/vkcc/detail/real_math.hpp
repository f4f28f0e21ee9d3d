// The part of <vkcc/math.hpp> that has no 16-bit types. CUDA's prelude takes only this, since the
// rest needs <limits>, which is slow to parse.
#pragma once

#include "builtins.hpp"
#include "traits.hpp"

#ifdef VKCC_DETAIL_DEVICE
#include "device_math.hpp"
#else
#include "host_math.hpp"
#endif

namespace vkcc {

namespace detail {
/// As in <cmath>: float if every argument is a float, otherwise double.
template <class... Ts> struct real_type {
  using type = decltype((0.0F + ... + typename real_type<Ts>::type()));
};
template <class T> struct real_type<T> {
  using type = double;
};
template <> struct real_type<float> {
  using type = float;
};
template <class... Ts> using real = typename real_type<Ts...>::type;

template <class... Ts> using if_arithmetic = only_if<((number<Ts> || small_integer<Ts>) && ...)>;
} // namespace detail

/// 1 / sqrt(x). For float it is the driver's instruction.
template <class T, detail::if_arithmetic<T> = 0> detail::real<T> rsqrt(T x) {
  return detail::math::rsqrt(detail::real<T>(x));
}

/// 1 / cbrt(x).
template <class T, detail::if_arithmetic<T> = 0> detail::real<T> rcbrt(T x) {
  return detail::math::rcbrt(detail::real<T>(x));
}

/// 10 to the power x.
template <class T, detail::if_arithmetic<T> = 0> detail::real<T> exp10(T x) {
  return detail::math::exp10(detail::real<T>(x));
}

/// sin(x) and cos(x), for little more than the cost of one.
template <class T, detail::only_if<detail::floating<T>> = 0>
void sincos(detail::plain<T> x, T *sine, T *cosine) {
  detail::math::sincos(x, sine, cosine);
}

/// Returns sin(x) and stores cos(x), as in OpenCL and SYCL.
template <class T, detail::only_if<detail::floating<T>> = 0>
T sincos(detail::plain<T> x, T *cosine) {
  T sine;
  detail::math::sincos(x, &sine, cosine);
  return sine;
}

/// sin(πx), exact at multiples of one half.
template <class T, detail::if_arithmetic<T> = 0> detail::real<T> sinpi(T x) {
  return detail::math::sinpi(detail::real<T>(x));
}

/// cos(πx), exact at multiples of one half.
template <class T, detail::if_arithmetic<T> = 0> detail::real<T> cospi(T x) {
  return detail::math::cospi(detail::real<T>(x));
}

/// tan(πx), infinite at odd multiples of one half.
template <class T, detail::if_arithmetic<T> = 0> detail::real<T> tanpi(T x) {
  return detail::math::tanpi(detail::real<T>(x));
}

/// The inverse of erf.
template <class T, detail::if_arithmetic<T> = 0> detail::real<T> erfinv(T x) {
  return detail::math::erfinv(detail::real<T>(x));
}

/// 1 / sqrt(x² + y²), with no overflow or underflow on the way.
template <class X, class Y, detail::if_arithmetic<X, Y> = 0> detail::real<X, Y> rhypot(X x, Y y) {
  using T = detail::real<X, Y>;
  return detail::math::rhypot(T(x), T(y));
}

/// sqrt(x² + y² + z²), with no overflow or underflow on the way.
template <class X, class Y, class Z, detail::if_arithmetic<X, Y, Z> = 0>
detail::real<X, Y, Z> norm3d(X x, Y y, Z z) {
  using T = detail::real<X, Y, Z>;
  return detail::math::norm3d(T(x), T(y), T(z));
}

/// sqrt(x² + y² + z² + w²), with no overflow or underflow on the way.
template <class X, class Y, class Z, class W, detail::if_arithmetic<X, Y, Z, W> = 0>
detail::real<X, Y, Z, W> norm4d(X x, Y y, Z z, W w) {
  using T = detail::real<X, Y, Z, W>;
  return detail::math::norm4d(T(x), T(y), T(z), T(w));
}

/// The upper half of the full product.
template <class T, detail::only_if<detail::whole_number<T> && !detail::same<T, bool>> = 0>
T mul_hi(T a, detail::plain<T> b) {
  constexpr bool is_unsigned = detail::is_unsigned<T>;
  if constexpr (detail::small_integer<T>) {
    return T(unsigned(a) * unsigned(b) >> 8 * sizeof(T));
  } else if constexpr (detail::one_of<T, int, unsigned>) {
    unsigned high = detail::math::mul_hi(unsigned(a), unsigned(b));
    if constexpr (!is_unsigned)
      high -= (a < 0 ? unsigned(b) : 0) + (b < 0 ? unsigned(a) : 0);
    return T(high);
  } else if constexpr (is_unsigned) {
    return T(__uint128_t(a) * b >> 64);
  } else {
    return T(__int128_t(a) * b >> 64);
  }
}

/// The driver's own instructions: the fastest, at Vulkan's precision. Arguments outside a
/// function's domain give an unspecified value.
namespace native {
inline float sin(float x) { return detail::math::native_sin(x); }
inline float cos(float x) { return detail::math::native_cos(x); }
inline float divide(float x, float y) { return detail::math::native_divide(x, y); }
inline float recip(float x) { return divide(1, x); }
inline float tan(float x) { return divide(sin(x), cos(x)); }
inline float exp2(float x) { return detail::math::native_exp2(x); }
inline float exp(float x) { return exp2(x * 1.44269504F); }
inline float exp10(float x) { return exp2(x * 3.32192809F); }
inline float log2(float x) { return detail::math::native_log2(x); }
inline float log(float x) { return log2(x) * 0.693147181F; }
inline float log10(float x) { return log2(x) * 0.301029996F; }
/// x to the power y, for x > 0.
inline float powr(float x, float y) { return exp2(y * log2(x)); }
inline float sqrt(float x) { return detail::math::native_sqrt(x); }
inline float rsqrt(float x) { return detail::math::native_rsqrt(x); }
} // namespace native

/// At least 10 correct bits (8192 ULP), as OpenCL's half_ functions: the driver's instruction where
/// Vulkan promises that much of it, and otherwise the precise function.
namespace half_precision {
using native::divide, native::recip, native::sqrt, native::rsqrt;
using native::exp, native::exp2, native::exp10;
inline float sin(float x) { return __builtin_sinf(x); }
inline float cos(float x) { return __builtin_cosf(x); }
inline float tan(float x) { return __builtin_tanf(x); }
inline float log(float x) { return __builtin_logf(x); }
inline float log2(float x) { return __builtin_log2f(x); }
inline float log10(float x) { return __builtin_log10f(x); }
/// x to the power y, for x > 0.
inline float powr(float x, float y) { return exp2(y * log2(x)); }
} // namespace half_precision

} // namespace vkcc
