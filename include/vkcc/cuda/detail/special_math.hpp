// The rarer functions of CUDA's math library.
#pragma once

#include "bessel.hpp"
#include "math.hpp"

namespace vkcc::cuda {

template <class T> T normcdf(T x) {
  // The rounding of the argument would cost the tail most of its digits.
  constexpr T high = T(-0.70710678118654752440),
              low = sizeof(T) == 4 ? -1.21016171e-8 : 4.8336466567264565e-17;
  const T y = x * high, error = ::fma(x, high, -y) + x * low, tail = ::erfc(y) / 2;
  return y > 1 && y < 30 ? tail - 2 * y * error * tail : tail;
}

template <class T> T erfcx(T x) {
  if (x < (sizeof(T) == 4 ? 9 : 26)) {
    const T square = x * x, plain = ::exp(square) * ::erfc(x);
    return ::isinf(plain) ? plain : ::fma(plain, ::fma(x, x, -square), plain);
  }
  T series = 1;
  for (int odd = 15; odd > 0; odd -= 2)
    series = 1 - series * odd / (2 * x * x);
  return series * T(0.56418958354775628695) / x;
}

template <class T> T erfcinv(T x) {
  if (!(x > 0 && x < T(0.25)))
    return x < 0 ? NAN : vkcc::erfinv(1 - x);
  // Newton's method on the logarithm of erfc, which is nearly a parabola.
  const T wanted = ::log(x);
  T y = ::sqrt(-wanted);
  for (int step = 0; step < 6; ++step) {
    const T scaled = erfcx(y);
    y += (::log(scaled) - ::fma(y, y, wanted)) * scaled * T(0.88622692545275801365);
  }
  return y;
}

template <class T> T normcdfinv(T x) { return x == T(0.5) ? 0 : T(-M_SQRT2) * erfcinv(2 * x); }

template <class T> T norm(int count, const T *values) {
  T length = 0;
  for (int i = 0; i < count; ++i)
    length = ::hypot(length, values[i]);
  return length;
}

} // namespace vkcc::cuda

#define VKCC_CUDA_SPECIAL(Result, name, parameters, result)                                        \
  VKCC_CUDA_SPECIAL_IN(float, Result, name##f, parameters, result)                                 \
  VKCC_CUDA_SPECIAL_IN(double, Result, name, parameters, result)
#define VKCC_CUDA_SPECIAL_IN(Type, Result, name, parameters, result)                               \
  VKCC_CUDA_FUNCTION Result(Type) name(parameters(Type)) { return result; }
#define VKCC_CUDA_VOID(T) void
#define VKCC_CUDA_X(T) T x
#define VKCC_CUDA_XY(T) T x, T y
#define VKCC_CUDA_XYZ(T) T x, T y, T z
#define VKCC_CUDA_XYZW(T) T x, T y, T z, T w
#define VKCC_CUDA_VALUES(T) int count, const T *values
#define VKCC_CUDA_RESULTS(T) T x, T *sine, T *cosine

/// A function of one argument, whose name without the `f` takes a float as a float.
#define VKCC_CUDA_OVERLOADED(name, result)                                                         \
  VKCC_CUDA_SPECIAL(VKCC_CUDA_1, name, VKCC_CUDA_X, result) VKCC_CUDA_OVERLOADS(name)

VKCC_CUDA_OVERLOADED(normcdf, vkcc::cuda::normcdf(x))
VKCC_CUDA_OVERLOADED(erfcx, vkcc::cuda::erfcx(x))
VKCC_CUDA_OVERLOADED(erfcinv, vkcc::cuda::erfcinv(x))
VKCC_CUDA_OVERLOADED(normcdfinv, vkcc::cuda::normcdfinv(x))
VKCC_CUDA_OVERLOADED(cyl_bessel_i0, vkcc::cuda::bessel_i(0, x))
VKCC_CUDA_OVERLOADED(cyl_bessel_i1, vkcc::cuda::bessel_i(1, x))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, rhypot, VKCC_CUDA_XY, vkcc::rhypot(x, y))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, norm3d, VKCC_CUDA_XYZ, vkcc::norm3d(x, y, z))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, rnorm3d, VKCC_CUDA_XYZ, 1 / vkcc::norm3d(x, y, z))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, norm4d, VKCC_CUDA_XYZW, vkcc::norm4d(x, y, z, w))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, rnorm4d, VKCC_CUDA_XYZW, 1 / vkcc::norm4d(x, y, z, w))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, norm, VKCC_CUDA_VALUES, vkcc::cuda::norm(count, values))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, rnorm, VKCC_CUDA_VALUES, 1 / vkcc::cuda::norm(count, values))
VKCC_CUDA_SPECIAL(VKCC_CUDA_VOID, sincospi, VKCC_CUDA_RESULTS,
                  void((*sine = vkcc::sinpi(x), *cosine = vkcc::cospi(x))))
VKCC_CUDA_FUNCTION void sincospi(float x, float *sine, float *cosine) {
  sincospif(x, sine, cosine);
}
inline double fdivide(double x, double y) { return x / y; }

// <math.h> declares these names too, so they are C functions. The host has its C library's.
#ifdef __VKCC_HOST__
#define VKCC_CUDA_C_FUNCTION(Result, name, parameters, result)                                     \
  extern "C" Result(float) name##f(parameters(float)) noexcept;                                    \
  extern "C" Result(double) name(parameters(double)) noexcept;
#else
#define VKCC_CUDA_C_FUNCTION(Result, name, parameters, result)                                     \
  extern "C" inline Result(float) name##f(parameters(float)) noexcept { return result; }           \
  extern "C" inline Result(double) name(parameters(double)) noexcept { return result; }
#endif
#define VKCC_CUDA_INT(T) int
#define VKCC_CUDA_NX(T) int n, T x
#define VKCC_CUDA_BESSEL(kind)                                                                     \
  VKCC_CUDA_C_FUNCTION(VKCC_CUDA_1, kind##0, VKCC_CUDA_X, vkcc::cuda::bessel_##kind(0, x))         \
  VKCC_CUDA_C_FUNCTION(VKCC_CUDA_1, kind##1, VKCC_CUDA_X, vkcc::cuda::bessel_##kind(1, x))         \
  VKCC_CUDA_C_FUNCTION(VKCC_CUDA_1, kind##n, VKCC_CUDA_NX, vkcc::cuda::bessel_##kind(n, x))        \
  VKCC_CUDA_OVERLOADS(kind##0)                                                                     \
  VKCC_CUDA_OVERLOADS(kind##1)                                                                     \
  template <class T, vkcc::cuda::if_float<T> = 0> float kind##n(int n, T x) {                      \
    return kind##nf(n, x);                                                                         \
  }
VKCC_CUDA_BESSEL(j)
VKCC_CUDA_BESSEL(y)
VKCC_CUDA_C_FUNCTION(VKCC_CUDA_INT, __finite, VKCC_CUDA_X, isfinite(x))
VKCC_CUDA_C_FUNCTION(VKCC_CUDA_INT, __isinf, VKCC_CUDA_X, isinf(x))
VKCC_CUDA_C_FUNCTION(VKCC_CUDA_INT, __isnan, VKCC_CUDA_X, isnan(x))
VKCC_CUDA_C_FUNCTION(VKCC_CUDA_INT, __signbit, VKCC_CUDA_X, signbit(x))

inline unsigned umin(unsigned x, unsigned y) { return min(x, y); }
inline unsigned umax(unsigned x, unsigned y) { return max(x, y); }
inline long long llmin(long long x, long long y) { return min(x, y); }
inline long long llmax(long long x, long long y) { return max(x, y); }
inline unsigned long long ullmin(unsigned long long x, unsigned long long y) { return min(x, y); }
inline unsigned long long ullmax(unsigned long long x, unsigned long long y) { return max(x, y); }
