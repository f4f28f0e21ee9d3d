// The rarer functions of CUDA's math library.
#pragma once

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
    return vkcc::erfinv(1 - x);
  // Newton's method on the logarithm of erfc, which is nearly a parabola.
  const T wanted = ::log(x);
  T y = ::sqrt(-wanted);
  for (int step = 0; step < 6; ++step) {
    const T scaled = erfcx(y);
    y += (::log(scaled) - ::fma(y, y, wanted)) * scaled * T(0.88622692545275801365);
  }
  return y;
}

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
#define VKCC_CUDA_LIST(T) int count, const T *values
#define VKCC_CUDA_RESULTS(T) T x, T *sine, T *cosine

VKCC_CUDA_SPECIAL(VKCC_CUDA_1, normcdf, VKCC_CUDA_X, vkcc::cuda::normcdf(x))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, erfcx, VKCC_CUDA_X, vkcc::cuda::erfcx(x))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, erfcinv, VKCC_CUDA_X, vkcc::cuda::erfcinv(x))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, normcdfinv, VKCC_CUDA_X,
                  decltype(x)(-M_SQRT2) * vkcc::cuda::erfcinv(2 * x))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, rhypot, VKCC_CUDA_XY, vkcc::rhypot(x, y))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, norm3d, VKCC_CUDA_XYZ, vkcc::norm3d(x, y, z))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, rnorm3d, VKCC_CUDA_XYZ, 1 / vkcc::norm3d(x, y, z))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, norm4d, VKCC_CUDA_XYZW, vkcc::norm4d(x, y, z, w))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, rnorm4d, VKCC_CUDA_XYZW, 1 / vkcc::norm4d(x, y, z, w))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, norm, VKCC_CUDA_LIST, vkcc::cuda::norm(count, values))
VKCC_CUDA_SPECIAL(VKCC_CUDA_1, rnorm, VKCC_CUDA_LIST, 1 / vkcc::cuda::norm(count, values))
VKCC_CUDA_SPECIAL(VKCC_CUDA_VOID, sincospi, VKCC_CUDA_RESULTS,
                  void((*sine = vkcc::sinpi(x), *cosine = vkcc::cospi(x))))

inline unsigned umin(unsigned x, unsigned y) { return min(x, y); }
inline unsigned umax(unsigned x, unsigned y) { return max(x, y); }
inline long long llmin(long long x, long long y) { return min(x, y); }
inline long long llmax(long long x, long long y) { return max(x, y); }
inline unsigned long long ullmin(unsigned long long x, unsigned long long y) { return min(x, y); }
inline unsigned long long ullmax(unsigned long long x, unsigned long long y) { return max(x, y); }
