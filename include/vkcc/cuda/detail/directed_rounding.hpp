// The intrinsics that round down, up or towards zero. Each takes the nearest result, finds from an
// exact remainder on which side the true one lies, and steps to the neighbour if it must.
#pragma once

#include "conversions.hpp"

#pragma float_control(precise, on, push)
#pragma clang fp contract(off)

namespace vkcc::cuda {

/// `excess` has the sign of the true result less `nearest`. `direction` is -1, 0 or 1.
template <class T, class Excess> T step_towards(T nearest, Excess excess, int direction) {
  const int side = direction != 0                                ? direction
                   : nearest < 0 || (nearest == 0 && excess < 0) ? 1
                                                                 : -1;
  return (side > 0 ? excess > 0 : excess < 0) ? ::nextafter(nearest, T(side * INFINITY)) : nearest;
}

/// What the rounding of `x + y` loses. Starting from the larger operand, no step can overflow.
template <class T> T lost_in_sum(T x, T y) {
  const bool ordered = ::fabs(x) >= ::fabs(y);
  return (ordered ? y : x) - ((x + y) - (ordered ? x : y));
}

template <class T> T add_towards(T x, T y, int direction) {
  const T sum = x + y;
  if (sum == 0 && direction < 0)
    return -(-x - y);
  return step_towards(sum, lost_in_sum(x, y), direction);
}

/// The remainders are those of the operands' fractions, which cannot underflow.
template <class T> T multiply_towards(T x, T y, int direction) {
  int x_exponent = 0, y_exponent = 0;
  const T product = x * y, a = ::frexp(x, &x_exponent), b = ::frexp(y, &y_exponent);
  return step_towards(product, ::fma(a, b, -::ldexp(product, -x_exponent - y_exponent)), direction);
}

template <class T> T divide_towards(T x, T y, int direction) {
  int x_exponent = 0, y_exponent = 0;
  const T quotient = x / y, a = ::frexp(x, &x_exponent), b = ::frexp(y, &y_exponent);
  const T remainder = ::fma(-::ldexp(quotient, y_exponent - x_exponent), b, a);
  return step_towards(quotient, y < 0 ? -remainder : remainder, direction);
}

template <class T> T root_towards(T x, int direction) {
  const T scale = x < 1 ? T(0x1p50) : 1, root = ::sqrt(x);
  return step_towards(root, ::fma(-root * scale, root * scale, x * scale * scale), direction);
}

/// `x * y + z - nearest` up to a positive factor, for finite operands and a product other than
/// zero. The terms are scaled to bring the product near 1, and summed as in Boldo and Muller's
/// ErrFma.
template <class T> T fma_excess(T x, T y, T z, T nearest) {
  constexpr int digits = sizeof(T) == 4 ? 24 : 53;
  int x_exponent = 0, y_exponent = 0, z_exponent = 0;
  const T a = ::frexp(x, &x_exponent), b = ::frexp(y, &y_exponent), c = ::frexp(z, &z_exponent);
  const int scale = x_exponent + y_exponent, gap = z_exponent - scale;
  const T high = a * b, low = ::fma(a, b, -high);
  if (z != 0 && gap > digits + 2) // The product is too small to move `z`.
    return high;
  // Of a `z` far below the product's last digit, only the sign matters.
  const T addend = ::ldexp(c, greatest(gap, -3 * digits)), tail = addend + low;
  return ((high + tail) - ::ldexp(nearest, -scale) + lost_in_sum(high, tail)) +
         lost_in_sum(addend, low);
}

template <class T> T fma_towards(T x, T y, T z, int direction) {
  const T nearest = ::fma(x, y, z);
  const bool exact = x == 0 || y == 0 || !::isfinite(x) || !::isfinite(y) || !::isfinite(z);
  const T excess = exact ? 0 : ::isinf(nearest) ? -nearest : fma_excess(x, y, z, nearest);
  if (nearest == 0 && excess == 0 && direction < 0)
    return -::fma(-x, y, -z);
  return step_towards(nearest, excess, direction);
}

VKCC_CUDA_FUNCTION float narrow_towards(double x, int direction) {
  return step_towards(float(x), x - float(x), direction);
}

} // namespace vkcc::cuda

#define VKCC_CUDA_DIRECTED(Result, name, parameters, function, ...)                                \
  VKCC_CUDA_FUNCTION Result name##_rd parameters { return vkcc::cuda::function(__VA_ARGS__, -1); } \
  VKCC_CUDA_FUNCTION Result name##_rz parameters { return vkcc::cuda::function(__VA_ARGS__, 0); }  \
  VKCC_CUDA_FUNCTION Result name##_ru parameters { return vkcc::cuda::function(__VA_ARGS__, 1); }
#define VKCC_CUDA_DIRECTED_ARITHMETIC(T, letter)                                                   \
  VKCC_CUDA_DIRECTED(T, __##letter##add, (T x, T y), add_towards, x, y)                            \
  VKCC_CUDA_DIRECTED(T, __##letter##sub, (T x, T y), add_towards, x, -y)                           \
  VKCC_CUDA_DIRECTED(T, __##letter##mul, (T x, T y), multiply_towards, x, y)                       \
  VKCC_CUDA_DIRECTED(T, __##letter##div, (T x, T y), divide_towards, x, y)                         \
  VKCC_CUDA_DIRECTED(T, __##letter##rcp, (T x), divide_towards, T(1), x)                           \
  VKCC_CUDA_DIRECTED(T, __##letter##sqrt, (T x), root_towards, x)

VKCC_CUDA_DIRECTED_ARITHMETIC(float, f)
VKCC_CUDA_DIRECTED_ARITHMETIC(double, d)
VKCC_CUDA_DIRECTED(float, __fmaf, (float x, float y, float z), fma_towards, x, y, z)
VKCC_CUDA_DIRECTED(float, __fmaf_ieee, (float x, float y, float z), fma_towards, x, y, z)
VKCC_CUDA_FUNCTION float __fmaf_ieee_rn(float x, float y, float z) { return __fmaf_rn(x, y, z); }
VKCC_CUDA_DIRECTED(double, __fma, (double x, double y, double z), fma_towards, x, y, z)
VKCC_CUDA_DIRECTED(float, __double2float, (double x), narrow_towards, x)
VKCC_CUDA_DIRECTED(float, __int2float, (int x), convert_towards<float>, x)
VKCC_CUDA_DIRECTED(float, __uint2float, (unsigned x), convert_towards<float>, x)
VKCC_CUDA_DIRECTED(float, __ll2float, (long long x), convert_towards<float>, x)
VKCC_CUDA_DIRECTED(float, __ull2float, (unsigned long long x), convert_towards<float>, x)
VKCC_CUDA_DIRECTED(double, __ll2double, (long long x), convert_towards<double>, x)
VKCC_CUDA_DIRECTED(double, __ull2double, (unsigned long long x), convert_towards<double>, x)

#pragma float_control(pop)

VKCC_CUDA_TO_INTEGER(__float2ll, long long, float, float)
VKCC_CUDA_TO_INTEGER(__float2ull, unsigned long long, float, float)
VKCC_CUDA_TO_INTEGER(__double2uint, unsigned, double, double)
VKCC_CUDA_TO_INTEGER(__double2ll, long long, double, double)
VKCC_CUDA_TO_INTEGER(__double2ull, unsigned long long, double, double)
