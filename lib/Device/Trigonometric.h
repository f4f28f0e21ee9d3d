// The circular functions and their inverses.
#pragma once

#include "Polynomials.h"
#include "Reduction.h"

namespace vkcc::device {

/// X + X³ * Series(X²).
template <class T> T oddSeries(T X, T (&Series)(T)) {
  T Z = X * X;
  return mad(Z * Series(Z), X, X);
}

template <class T> T sin(Angle<T> A) {
  T Z = A.Rest * A.Rest;
  T Sine = oddSeries(A.Rest, sinSeries), Cosine = mad(Z, cosSeries(Z), T(1));
  return flipSign(A.Quarters & 1 ? Cosine : Sine, A.Quarters << 30);
}

template <class T> T cos(Angle<T> A) { return sin<T>({A.Rest, A.Quarters + 1}); }

/// Gives anything at an odd quarter with no rest.
template <class T> T tan(Angle<T> A) {
  T Tangent = oddSeries(A.Rest, tanSeries);
  return A.Quarters & 1 && !isNaN(Tangent) ? quotient(T(-1), Tangent) : Tangent;
}

template <class T> struct SineAndCosine {
  T Sine, Cosine;
};

template <class T> SineAndCosine<T> sincos(T X) {
  Angle<T> A = reduceAngle(abs(X));
  return {flipSign(sin(A), topWord(X)), cos(A)};
}

template <class T> T sin(T X) { return sincos(X).Sine; }
template <class T> T cos(T X) { return sincos(X).Cosine; }
template <class T> T tan(T X) { return flipSign(tan(reduceAngle(abs(X))), topWord(X)); }

template <class T> T positiveZero(T X) { return X == 0 ? 0 : X; }

template <class T> T sinpi(T X) {
  return flipSign(positiveZero(sin(reduceHalfTurns(abs(X)))), topWord(X));
}

template <class T> T cospi(T X) { return positiveZero(cos(reduceHalfTurns(abs(X)))); }

template <class T> T tanpi(T X) {
  Angle<T> A = reduceHalfTurns(abs(X));
  T Exact = flipSign(A.Quarters & 1 ? Infinity<T> : 0, A.Quarters << 30);
  return flipSign(A.Rest == 0 ? Exact : tan(A), topWord(X));
}

/// Quarters * π/2 + X.
template <class T> T addQuarters(T Quarters, T X) { return mad(Quarters, HalfPi<T>, X); }

/// asin(A) up to one half, and from there on acos(A) / 2. NaN above 1.
template <class T> T reducedAsin(T A) {
  T Z = mad(A, T(-0.5), T(0.5));
  return A <= 1 ? oddSeries(A > T(0.5) ? root(Z) : A, asinSeries) : NaN<T>;
}

template <class T> T asin(T X) {
  T R = reducedAsin(abs(X));
  return copySign(abs(X) > T(0.5) ? addQuarters(T(1), -2 * R) : R, X);
}

template <class T> T acos(T X) {
  T R = copySign(reducedAsin(abs(X)), X);
  return abs(X) > T(0.5) ? addQuarters(X < 0 ? T(2) : T(0), 2 * R) : addQuarters(T(1), -R);
}

template <class T> T atan(T X) {
  T A = abs(X);
  T R = oddSeries(A > 1 ? moderateReciprocal(min(A, T(0x1p60))) : A, atanSeries);
  return copySign(A > 1 ? addQuarters(T(1), -R) : R, X);
}

template <class T> T atan2(T Y, T X) {
  bool Steep = abs(Y) > abs(X);
  T Large = abs(Steep ? Y : X), Small = abs(Steep ? X : Y);
  T Factor = powerOfTwo<T>(-scaleOf(Large));
  Large *= Factor;
  T Ratio = quotient(Small * Factor, Large);
  if (!isPositiveNormal(Large))
    Ratio = Small == Infinity<T> ? 1 : 0;
  T R = oddSeries(Ratio, atanSeries);
  R = addQuarters(Steep ? T(1) : signBit(X) ? T(2) : T(0), Steep != signBit(X) ? -R : R);
  return isNaN(X) || isNaN(Y) ? NaN<T> : copySign(R, Y);
}

} // namespace vkcc::device
