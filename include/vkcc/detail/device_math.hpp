// What <vkcc/math.hpp> calls in a kernel.
#pragma once

#include "builtins.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the compiler implements it.
unsigned __vkcc_mul_high(unsigned, unsigned) noexcept;

// The compiler supplies these as it does the C library's, and narrows a call by appending `f`.
#define VKCC_DETAIL_MATH(name, parameters, arguments)                                              \
  VKCC_DETAIL_MATH_OF(float, name, vkcc_math_##name##f, parameters, arguments)                     \
  VKCC_DETAIL_MATH_OF(double, name, vkcc_math_##name, parameters, arguments)
#define VKCC_DETAIL_MATH_OF(T, name, symbol, parameters, arguments)                                \
  extern "C" T symbol(parameters(T)) noexcept __attribute__((const));                              \
  inline T name(parameters(T)) { return symbol arguments; }
#define VKCC_DETAIL_X(T) T x
#define VKCC_DETAIL_XY(T) T x, T y
#define VKCC_DETAIL_XYZ(T) T x, T y, T z
#define VKCC_DETAIL_XYZW(T) T x, T y, T z, T w

namespace vkcc::detail::math {

VKCC_DETAIL_MATH(rsqrt, VKCC_DETAIL_X, (x))
VKCC_DETAIL_MATH(rcbrt, VKCC_DETAIL_X, (x))
VKCC_DETAIL_MATH(sinpi, VKCC_DETAIL_X, (x))
VKCC_DETAIL_MATH(cospi, VKCC_DETAIL_X, (x))
VKCC_DETAIL_MATH(tanpi, VKCC_DETAIL_X, (x))
VKCC_DETAIL_MATH(erfinv, VKCC_DETAIL_X, (x))
VKCC_DETAIL_MATH(rhypot, VKCC_DETAIL_XY, (x, y))
VKCC_DETAIL_MATH(norm3d, VKCC_DETAIL_XYZ, (x, y, z))
VKCC_DETAIL_MATH(norm4d, VKCC_DETAIL_XYZW, (x, y, z, w))

inline unsigned mul_hi(unsigned x, unsigned y) { return __vkcc_mul_high(x, y); }

inline float exp10(float x) { return __builtin_exp10f(x); }
inline double exp10(double x) { return __builtin_exp10(x); }
inline void sincos(float x, float *sine, float *cosine) { __builtin_sincosf(x, sine, cosine); }
inline void sincos(double x, double *sine, double *cosine) { __builtin_sincos(x, sine, cosine); }

inline float native_rsqrt(float x) { return __vkcc_native_rsqrt(x); }
inline float native_sin(float x) { return __vkcc_native_sin(x); }
inline float native_cos(float x) { return __vkcc_native_cos(x); }
inline float native_exp2(float x) { return __vkcc_native_exp2(x); }
inline float native_log2(float x) { return __vkcc_native_log2(x); }
inline float native_sqrt(float x) { return __vkcc_native_sqrt(x); }
inline float native_divide(float x, float y) { return __vkcc_native_divide(x, y); }

} // namespace vkcc::detail::math

#undef VKCC_DETAIL_MATH
#undef VKCC_DETAIL_MATH_OF
#undef VKCC_DETAIL_X
#undef VKCC_DETAIL_XY
#undef VKCC_DETAIL_XYZ
#undef VKCC_DETAIL_XYZW
