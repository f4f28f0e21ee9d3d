// Arithmetic on the driver's instructions, assuming only what Vulkan guarantees of them: fma may be
// unfused, float division is within 2.5 ULP, rsqrt within 2, and denormals may be flushed.
#pragma once

#include "Bits.h"

#include <vkcc/abi.h>
#include <vkcc/detail/builtins.hpp>

namespace vkcc::device {

inline float abs(float X) { return __builtin_fabsf(X); }
inline double abs(double X) { return __builtin_fabs(X); }
inline float floor(float X) { return __builtin_floorf(X); }
inline double floor(double X) { return __builtin_floor(X); }

template <class T> bool isNaN(T X) { return __builtin_isnan(X); }
template <class T> bool isInfinite(T X) { return abs(X) == Infinity<T>; }
template <class T> bool isFinite(T X) { return abs(X) < Infinity<T>; }

/// A specialization constant, so the driver keeps only one side of a branch on it.
template <class T> bool isFused() {
  return __vkcc_spec_constant(IsFloat<T> ? VKCC_SPEC_SOFT_FMA32 : VKCC_SPEC_SOFT_FMA64, 1) == 0;
}

/// Whether float arithmetic keeps denormals. The driver's exp2 and rsqrt may flush them regardless.
inline bool keepsDenormals() { return __vkcc_spec_constant(VKCC_SPEC_KEEPS_DENORMALS, 1) != 0; }

/// Whether the driver's fma flushes denormals that its sums and products keep.
template <class T> bool fmaFlushes() {
  return IsFloat<T> && __vkcc_spec_constant(VKCC_SPEC_FMA_FLUSHES, 0) != 0;
}

/// A * B + C, rounded once or twice. It keeps denormals if sums and products do.
template <class T> T mad(T A, T B, T C) { return __vkcc_native_mad(A, B, C); }

/// A * B + C, rounded once if `isFused`.
template <class T> T fused(T A, T B, T C) { return __vkcc_native_fma(A, B, C); }

/// The polynomial with these coefficients, the constant one first.
template <class T, int Count> T horner(T X, const T (&Terms)[Count]) {
  T Sum = Terms[Count - 1];
#pragma GCC unroll 64
  for (int I = Count - 2; I >= 0; --I)
    Sum = mad(Sum, X, Terms[I]);
  return Sum;
}

/// Adding this rounds a number below a third of it to an integer, which is then the low bits.
template <class T> inline constexpr T Rounder = byType<T>(0x1.8p23, 0x1.8p52);

template <class T> struct Integer {
  T Value;
  int AsInt;
};

/// The integer nearest to A * B, for a product below 2^22 (float) or 2^31 (double).
template <class T> Integer<T> nearestProduct(T A, T B) {
  T Sum = mad(A, B, Rounder<T>);
  return {Sum - Rounder<T>, int(bottomWord(Sum) - bottomWord(Rounder<T>))};
}

/// X * 2^N, for an N up to twice the range of exponents.
template <class T> T scale(T X, int N) {
  return X * powerOfTwo<T>(N >> 1) * powerOfTwo<T>(N - (N >> 1));
}

/// A multiple of both 2 and 3, for the sake of roots.
inline constexpr int LiftBits = 60;

template <class T> bool needsLift(T X) { return X < LeastNormal<T>; }

/// X, times 2^LiftBits if it needs that. This makes a positive denormal normal, or zero where the
/// device flushes it: test the result for zero, because a test of X might look at its bits.
template <class T> T lift(T X) { return needsLift(X) ? X * powerOfTwo<T>(LiftBits) : X; }

/// The exponent of X, limited so that both it and its negative are those of normal numbers.
template <class T> int scaleOf(T X) {
  return clamp(exponentOf(X), MinExponent<T>, -MinExponent<T>);
}

/// The rounding error of Product = A * B, without fma (Dekker). Exact unless a partial product
/// underflows or an operand is within 2^(Precision / 2) of overflow.
template <class T> T unfusedProductError(T A, T B, T Product) {
  auto UpperHalf = [](T X) {
    T Scaled = X * byType<T>(0x1p12 + 1, 0x1p27 + 1);
    return Scaled - (Scaled - X);
  };
  T AHigh = UpperHalf(A), ALow = A - AHigh;
  T BHigh = UpperHalf(B), BLow = B - BHigh;
  return AHigh * BHigh - Product + AHigh * BLow + ALow * BHigh + ALow * BLow;
}

/// C - A * B. The product is not rounded, so cancellation does no harm.
template <class T> T residual(T C, T A, T B) {
  if (isFused<T>())
    return fused(-A, B, C);
  T Product = A * B;
  return (C - Product) - unfusedProductError(A, B, Product);
}

/// 1 / X, for 2^MinExponent <= |X| < 2^(MaxExponent - 2), with a relative error below 2^-21 for
/// float and 2^-37 for double.
inline float roughReciprocal(float X) {
  // The driver with that fault spends five instructions on denormals in a division, and none here.
  if (fmaFlushes<float>()) {
    float Root = __vkcc_native_rsqrt(abs(X));
    return flipSign(Root, topWord(X)) * Root;
  }
  return __vkcc_native_divide(1.0F, X);
}

// The driver's double instructions promise no more than its float ones, and cost far more. So the
// first guess comes from the float with the same leading fraction bits.
inline double roughReciprocal(double X) {
  uint32_t Top = topWord(X);
  float Guess = roughReciprocal(fromBits<float>((Top << 3 & 0x007fffff) | 0x3f800000));
  double R = withTopWord(0.0, (toBits(Guess) >> 3) + ((2 * 1023 - 127) << 20) - (Top & 0xfff00000));
  return mad(R, mad(-X, R, 1.0), R);
}

/// 1 / sqrt(X), for a positive normal X, as precise as roughReciprocal.
inline float roughRsqrt(float X) { return __vkcc_native_rsqrt(X); }

/// The same with a relative error below 2^-19, and only 21 digits.
inline double guessRsqrt(double X) {
  uint32_t Top = topWord(X);
  float Guess = roughRsqrt(fromBits<float>((Top << 3 & 0x00ffffff) | 0x3f000000));
  return withTopWord(0.0, (toBits(Guess) >> 3) + ((1023 - 127 + 511 - (Top >> 21)) << 20));
}

inline double roughRsqrt(double X) {
  double R = guessRsqrt(X);
  return mad(-0.5 * R, mad(X * R, R, -1.0), R);
}

/// 1 / X, in the range of roughReciprocal, as precise as the driver's float division.
inline float reciprocal(float X) { return __vkcc_native_divide(1.0F, X); }

inline double reciprocal(double X) {
  double R = roughReciprocal(X);
  return mad(R, mad(-X, R, 1.0), R);
}

/// The same, for an X from 2^-62 to 2^62. It avoids the division that `roughReciprocal` avoids.
template <class T> T moderateReciprocal(T X) {
  if constexpr (IsFloat<T>)
    if (fmaFlushes<T>())
      return __vkcc_native_rsqrt(X * X);
  return reciprocal(X);
}

/// A / B to just over half an ULP, for such a B, and an A of such a size or zero.
template <class T> T moderateQuotient(T A, T B) {
  T R = moderateReciprocal(B);
  T Q = A * R;
  return mad(residual(A, Q, B), R, Q);
}

/// A / B to just over half an ULP, without the slow path of `/`. B must be far from both ends of
/// the exponent range and A from overflow. A tiny A gives the precision of `reciprocal`.
template <class T> T quotient(T A, T B) {
  T R = reciprocal(B);
  T Q = A * R;
  if ((!isFused<T>() || fmaFlushes<T>()) &&
      abs(A) < LeastNormal<T> * powerOfTwo<T>(2 * Precision<T>))
    return Q;
  if (fmaFlushes<T>() && abs(Q) < LeastNormal<T>)
    return Q;
  return mad(residual(A, Q, B), R, Q);
}

/// sqrt(X) to just over half an ULP, for zero or an X far from both ends of the exponent range.
template <class T> T root(T X) {
  T R = roughRsqrt(X);
  T S = X * R;
  return X == 0 ? X : mad(residual(X, S, S), T(0.5) * R, S);
}

} // namespace vkcc::device
