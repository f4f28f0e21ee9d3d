// Reinterpretation of bits, and conversions between integers and floating point.
#pragma once

#include "math.hpp"

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return __double_as_longlong(x); }
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double((long long)high << 32 | unsigned(low));
}

namespace vkcc::cuda {

/// Truncates as CUDA does: a value out of range gives the nearest limit, and NaN gives 0 if both
/// types have 32 bits or fewer, and otherwise only the top bit.
template <class Integer, class Real> constexpr Integer saturate(Real x) {
  // The compiler gives a cast this meaning, but for the small types.
  if (sizeof(Integer) >= 4 && !__builtin_is_constant_evaluated())
    return Integer(x);
  constexpr Integer top = Integer(1) << (8 * sizeof(Integer) - 1);
  constexpr Integer low = detail::is_unsigned<Integer> ? 0 : top, high = ~low;
  constexpr Integer nan = sizeof(Integer) > 4 || sizeof(Real) > 4 ? top : 0;
  return x >= Real(high) ? high : x > Real(low) ? Integer(x) : x == x ? low : nan;
}

/// The absolute value of a 32- or 64-bit integer, in a type that always holds it.
template <class Integer> constexpr auto magnitude_of(Integer x) {
  if constexpr (sizeof(Integer) == 4)
    return x < 0 ? 0U - x : 0U + x;
  else
    return x < 0 ? 0ULL - x : 0ULL + x;
}

/// What the last digit of a Real near `x` is worth, or 1 if that is more.
template <class Real, class Integer> constexpr Integer last_digit(Integer x) {
  constexpr int width = 8 * sizeof(Integer), digits = sizeof(Real) == 4 ? 24 : 53;
  return Integer(1) << greatest(width - __builtin_clzg(magnitude_of(x), width) - digits, 0);
}

/// `x` as a float or double, rounded down, towards zero or up as `direction` is -1, 0 or 1.
template <class Real, class Integer> Real convert_towards(Integer x, int direction) {
  const auto magnitude = magnitude_of(x), unit = last_digit<Real>(magnitude),
             kept = magnitude & -unit;
  const bool away = kept != magnitude && direction == (x < 0 ? -1 : 1);
  const Real rounded = Real(kept) + Real(away ? unit : 0);
  return x < 0 ? -rounded : rounded;
}

} // namespace vkcc::cuda

/// Defines `name` with each of the four suffixes for rounding.
#define VKCC_CUDA_TO_INTEGER(name, Integer, From, Real)                                            \
  VKCC_CUDA_FUNCTION Integer name##_rz(From x) { return vkcc::cuda::saturate<Integer>(Real(x)); }  \
  VKCC_CUDA_FUNCTION Integer name##_rn(From x) {                                                   \
    return vkcc::cuda::saturate<Integer>(__builtin_elementwise_roundeven(Real(x)));                \
  }                                                                                                \
  VKCC_CUDA_FUNCTION Integer name##_ru(From x) {                                                   \
    return vkcc::cuda::saturate<Integer>(__builtin_elementwise_ceil(Real(x)));                     \
  }                                                                                                \
  VKCC_CUDA_FUNCTION Integer name##_rd(From x) {                                                   \
    return vkcc::cuda::saturate<Integer>(__builtin_elementwise_floor(Real(x)));                    \
  }
VKCC_CUDA_TO_INTEGER(__float2int, int, float, float)
VKCC_CUDA_TO_INTEGER(__float2uint, unsigned, float, float)
VKCC_CUDA_TO_INTEGER(__double2int, int, double, double)

inline float __int2float_rn(int x) { return x; }
inline float __uint2float_rn(unsigned x) { return x; }
inline float __ll2float_rn(long long x) { return x; }
inline float __ull2float_rn(unsigned long long x) { return x; }
inline float __double2float_rn(double x) { return x; }
inline double __int2double_rn(int x) { return x; }
inline double __uint2double_rn(unsigned x) { return x; }
inline double __ll2double_rn(long long x) { return x; }
inline double __ull2double_rn(unsigned long long x) { return x; }
