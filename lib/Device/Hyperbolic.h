// The hyperbolic functions and their inverses.
#pragma once

#include "Logarithm.h"
#include "Trigonometric.h"

namespace vkcc::device {

/// Above this, 1 is lost beside the square.
template <class T> inline constexpr T HugeArgument = byType<T>(0x1p13, 0x1p28);

/// (exp(A) + Sign * exp(-A)) / 2, for an A that is not negative.
template <class T> T halfExpSum(T A, T Sign) {
  auto [Fraction, Exponent] = scaledExp(min(A, ScaledExpLimit<T>));
  T Half = scale(Fraction, Exponent - 1);
  return mad(Sign / 4, moderateQuotient(T(1), min(Half, T(0x1p60))), Half);
}

template <class T> T sinh(T X) {
  T A = abs(X);
  return copySign(A >= 1 ? halfExpSum(A, T(-1)) : oddSeries(A, sinhSeries), X);
}

template <class T> T cosh(T X) { return isNaN(X) ? X : halfExpSum(abs(X), T(1)); }

template <class T> T tanh(T X) {
  T A = abs(X);
  T Growth = moderateExp2(min(A, T(20)) * (2 * Log2OfE<T>.High));
  T Large = mad(moderateReciprocal(Growth + 1), T(-2), T(1));
  return copySign(A >= T(0.625) ? Large : oddSeries(A, tanhSeries), X);
}

template <class T> T asinh(T X) {
  T A = abs(X), Z = A * A;
  bool Huge = A > HugeArgument<T>;
  T Result = finiteLog1p(Huge ? A - 1 : A + quotient(Z, 1 + root(1 + Z)), Huge ? T(1) : T(0));
  return isFinite(X) ? copySign(Result, X) : X;
}

template <class T> T acosh(T X) {
  T D = X - 1;
  bool Huge = X > HugeArgument<T>;
  T Result = finiteLog1p(Huge ? D : D + root(mad(D, D, 2 * D)), Huge ? T(1) : T(0));
  return X == Infinity<T> ? X : X >= 1 ? Result : NaN<T>;
}

template <class T> T atanh(T X) {
  T A = abs(X);
  T Result = T(0.5) * finiteLog1p(quotient(2 * A, 1 - A));
  return copySign(A < 1 ? Result : A == 1 ? Infinity<T> : NaN<T>, X);
}

} // namespace vkcc::device
