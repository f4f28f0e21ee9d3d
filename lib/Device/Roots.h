// Cube roots, reciprocal roots and Euclidean norms.
#pragma once

#include "Exponential.h"

namespace vkcc::device {

/// A positive finite A, with an exponent that is a multiple of Degree taken out and divided by it.
template <int Degree, class T> Scaled<T> splitForRoot(T A) {
  constexpr int Offset = 1200; // a multiple of every degree
  bool Denormal = needsLift(A);
  A = lift(A);
  int Exponent = int(uint32_t(exponentOf(A) + Offset) / Degree) - Offset / Degree;
  return {addToExponent(A, -Degree * Exponent), Denormal ? Exponent - LiftBits / Degree : Exponent};
}

/// 1 / sqrt(X) to about half an ULP, for an X far from both ends of the exponent range.
template <class T> T reciprocalRoot(T X) {
  T R = roughRsqrt(X);
  Pair<T> Root = exactProduct(X, R);
  return mad(T(0.5) * R, mad(-Root.Low, R, residual(T(1), Root.High, R)), R);
}

inline float rsqrt(float X) {
  bool Denormal = keepsDenormals() && needsLift(abs(X));
  float Result = roughRsqrt(Denormal ? X * powerOfTwo<float>(LiftBits) : X);
  return Denormal ? Result * powerOfTwo<float>(LiftBits / 2) : Result;
}

/// For an X far from both ends of the exponent range. The square of the guess is exact, and two
/// terms of the series triple its digits.
inline double moderateRsqrt(double X) {
  double R = guessRsqrt(X), Error = residual(1.0, R * R, X);
  return mad(mad(Error, 0.375, 0.5), Error * R, R);
}

inline double rsqrt(double X) {
  if (topWord(X) - topWord(0x1p-900) < topWord(0x1p900) - topWord(0x1p-900)) [[likely]]
    return moderateRsqrt(X);
  auto [Fraction, Exponent] = splitForRoot<2>(X);
  X = lift(X);
  if (isPositiveNormal(X))
    return addToExponent(moderateRsqrt(Fraction), -Exponent);
  return X == 0 ? copySign(Infinity<double>, X) : X > 0 ? 0 : NaN<double>;
}

/// 1 / cbrt(X) with more than half of T's bits, for X in [1, 8).
template <class T> T roughRcbrt(T X) {
  T R = __vkcc_native_exp2(__vkcc_native_log2(float(X)) * (-1.0F / 3));
  if constexpr (!IsFloat<T>)
    R = mad(R * (T(1) / 3), mad(-X * R, R * R, T(1)), R);
  return R;
}

template <class T> T cbrt(T X) {
  auto [Fraction, Exponent] = splitForRoot<3>(abs(X));
  T R = roughRcbrt(Fraction), Root = Fraction * (R * R);
  Pair<T> Square = exactProduct(Root, Root);
  T Error = mad(-Square.Low, Root, residual(Fraction, Square.High, Root));
  Root = mad(Error, R * R * (T(1) / 3), Root);
  return copySign(isPositiveNormal(lift(abs(X))) ? addToExponent(Root, Exponent) : lift(abs(X)), X);
}

template <class T> T rcbrt(T X) {
  auto [Fraction, Exponent] = splitForRoot<3>(abs(X));
  T R = roughRcbrt(Fraction);
  Pair<T> Cube = exactProduct(R, R) * R;
  R = mad(mad(-Cube.Low, Fraction, residual(T(1), Cube.High, Fraction)), R * (T(1) / 3), R);
  R = lift(abs(X)) == 0 ? Infinity<T> : isInfinite(X) ? 0 : addToExponent(R, -Exponent);
  return isNaN(X) ? X : copySign(R, X);
}

/// The sum of squares, scaled by 4^-Exponent so that nothing overflows or underflows.
template <class T, class... Ts> Scaled<T> sumOfSquares(T First, Ts... Others) {
  int Exponent = scaleOf(First);
  ((Exponent = max(Exponent, scaleOf(Others))), ...);
  T Factor = powerOfTwo<T>(-Exponent), Sum = (First * Factor) * (First * Factor);
  ((Sum = mad(Others * Factor, Others * Factor, Sum)), ...);
  return {Sum, Exponent};
}

/// An infinite argument decides the result even beside a NaN.
template <class T, class... Ts> T norm(T First, Ts... Others) {
  auto [Sum, Exponent] = sumOfSquares(First, Others...);
  T Result = root(Sum) * powerOfTwo<T>(Exponent);
  return (isInfinite(First) || ... || isInfinite(Others)) ? Infinity<T> : Result;
}

template <class T> T hypot(T X, T Y) { return norm(X, Y); }
template <class T> T norm3d(T X, T Y, T Z) { return norm(X, Y, Z); }
template <class T> T norm4d(T X, T Y, T Z, T W) { return norm(X, Y, Z, W); }

template <class T> T rhypot(T X, T Y) {
  auto [Sum, Exponent] = sumOfSquares(X, Y);
  T Result = Sum == 0 ? Infinity<T> : reciprocalRoot(Sum) * powerOfTwo<T>(-Exponent);
  return isInfinite(X) || isInfinite(Y) ? 0 : Result;
}

} // namespace vkcc::device
