// What <vkcc/math.hpp> calls on the host: the C library, in long double, whose extra precision and
// range make the plain formulas accurate.
#pragma once

#include <cmath>

namespace vkcc::detail::math {

using extended = long double;

inline constexpr extended pi = 3.14159265358979323846264338327950288L;

template <class T> T rsqrt(T x) { return T(1 / std::sqrt(extended(x))); }
template <class T> T rcbrt(T x) { return T(1 / std::cbrt(extended(x))); }
template <class T> T exp10(T x) { return T(std::pow(10.0L, extended(x))); }

template <class T> void sincos(T x, T *sine, T *cosine) {
  *sine = T(std::sin(extended(x)));
  *cosine = T(std::cos(extended(x)));
}

inline extended extended_sinpi(extended x) {
  extended r = std::remainder(x, 2.0L);
  if (std::fabs(r) > 0.5L)
    r = std::copysign(1.0L, r) - r;
  return r == 0 ? std::copysign(0.0L, x) : std::sin(pi * r);
}

inline extended extended_cospi(extended x) {
  return std::sin(pi * (0.5L - std::fabs(std::remainder(x, 2.0L))));
}

template <class T> T sinpi(T x) { return T(extended_sinpi(x)); }
template <class T> T cospi(T x) { return T(extended_cospi(x)); }
template <class T> T tanpi(T x) { return T(extended_sinpi(x) / extended_cospi(x)); }

template <class T> T erfinv(T x) {
  extended a = std::fabs(x);
  if (!(a < 1))
    return a == 1 ? std::copysign(T(INFINITY), x) : T(NAN);
  // Newton's method, from a start within 12% of the root.
  extended y = std::sqrt(-std::log1p(-a * a) * pi / 4);
  for (int step = 0; step < 20; ++step) {
    extended error = a < 0.5L ? std::erf(y) - a : (1 - a) - std::erfc(y);
    y -= error * std::exp(y * y) * std::sqrt(pi) / 2;
  }
  return std::copysign(T(y), x);
}

inline extended extended_norm(extended x, extended y, extended z = 0, extended w = 0) {
  return std::hypot(std::hypot(x, y), std::hypot(z, w));
}

template <class T> T rhypot(T x, T y) { return T(1 / extended_norm(x, y)); }
template <class T> T norm3d(T x, T y, T z) { return T(extended_norm(x, y, z)); }
template <class T> T norm4d(T x, T y, T z, T w) { return T(extended_norm(x, y, z, w)); }

inline unsigned mul_hi(unsigned x, unsigned y) { return unsigned(1ULL * x * y >> 32); }

inline float native_rsqrt(float x) { return rsqrt(x); }
inline float native_sin(float x) { return std::sin(x); }
inline float native_cos(float x) { return std::cos(x); }
inline float native_exp2(float x) { return std::exp2(x); }
inline float native_log2(float x) { return std::log2(x); }
inline float native_sqrt(float x) { return std::sqrt(x); }
inline float native_divide(float x, float y) { return x / y; }

} // namespace vkcc::detail::math
