// The error and gamma functions.
#pragma once

#include "Logarithm.h"
#include "Trigonometric.h"

namespace vkcc::device {

/// For |X| <= 1. Without fma, the product with the series alone might be flushed.
template <class T> T smallErf(T X) {
  T Series = erfSeries(X * X);
  return isFused<T>() && !fmaFlushes<T>() ? fused(Series, X, X) : (1 + Series) * X;
}

template <class T> T erf(T X) {
  T A = abs(X);
  T Large = 1 - moderateExp2(erfTailSeries(min(A, byType<T>(4, 6)) - 1));
  return A >= 1 ? copySign(Large, X) : smallErf(X);
}

template <class T> T erfc(T X) {
  if (!(abs(X) >= T(0.5)))
    return 1 - smallErf(X);
  T A = min(abs(X), byType<T>(10.5, 28));
  auto [Fraction, Exponent] = scaledExp(-exactProduct(A, A));
  T Factor = moderateQuotient(erfcSeries(moderateQuotient(A - 4, A + 4)), mad(A, T(2), T(1)));
  T Result = scale(Fraction * Factor, Exponent);
  return X < 0 ? 2 - Result : Result;
}

template <class T> T erfinv(T X) {
  if (!(abs(X) < 1))
    return abs(X) == 1 ? X * Infinity<T> : NaN<T>;
  T W = -log(splitNormal(residual(T(1), X, X)), -T(0));
  if (W < T(6.25)) [[likely]]
    return X * erfinvSeries(W - 3);
  return X * erfinvTailSeries(root(W) - T(3.5));
}

/// From here on Stirling's series is precise enough.
template <class T> inline constexpr T StirlingLimit = 7.5;

/// gamma(A) = exp(Log) * Product, or that over A's own factors if A < 1.5.
template <class T> struct SmallGamma {
  T Log, Product;
};

/// Steps from an A below StirlingLimit to within one half of 2.
template <class T> SmallGamma<T> smallGamma(T A) {
  T Offset = A - nearestProduct(A, T(1)).Value;
  T Product = A > 1 + Offset ? 1 : A > Offset ? A : mad(A, A, A);
#pragma GCC unroll 8
  for (int Step = 1; Step <= 5; ++Step)
    Product = A - T(Step) > T(1.5) + Offset ? Product * (A - T(Step)) : Product;
  return {Offset * lgammaSeries(Offset), Product};
}

/// lgamma(A), for an A from StirlingLimit up that is far from overflow.
template <class T> Pair<T> stirling(T A) {
  constexpr Pair<T> HalfLogTwoPi =
      byType<T>({0x1.d67f1cp-1F, 0x1.0c97d6p-26F}, {0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55});
  T R = reciprocal(A);
  Pair<T> Sum = orderedSum<T>(preciseLog(A) * (A - T(0.5)), {-A, 0});
  Sum = orderedSum<T>(Sum, {HalfLogTwoPi.High, mad(R, stirlingSeries(R * R), HalfLogTwoPi.Low)});
  return orderedSum(Sum.High, Sum.Low);
}

/// -X sin(πX), so that gamma(X) gamma(-X) is π over it.
template <class T> T reflection(T X) { return -X * sinpi(X); }

/// Below this, gamma(x) rounds to 1 / x.
template <class T> inline constexpr T TinyGamma = byType<T>(0x1p-26, 0x1p-55);

template <class T> T tgamma(T X) {
  T A = min(abs(X), byType<T>(45, 200));
  Pair<T> Log;
  T Numerator = 1, Denominator = 1;
  if (A >= StirlingLimit<T>) {
    Log = stirling(A);
  } else {
    SmallGamma<T> Small = smallGamma(A);
    Log = {Small.Log, 0};
    (A < T(1.5) ? Denominator : Numerator) = Small.Product;
  }
  auto [Fraction, Exponent] = scaledExp(Log);
  Numerator *= Fraction;
  if (X < 0) {
    T Gamma = Numerator;
    Numerator = Pi<T> * Denominator;
    Denominator = Gamma * reflection(max(X, -powerOfTwo<T>(Precision<T>)));
    Exponent = -Exponent;
  }
  if (A < TinyGamma<T>)
    Numerator = 1, Denominator = X, Exponent = 0;
  return X < 0 && floor(X) == X ? NaN<T> : scale(Numerator / Denominator, Exponent);
}

/// Near its zeros below -2 the error is small only in absolute terms.
template <class T> T lgamma(T X) {
  T A = abs(X);
  if (!isFinite(X))
    return A;
  // A denormal may equal zero, and still have a floor of -1.
  if (X == 0 || (X < 0 && floor(X) == X))
    return Infinity<T>;
  if (A > T(0x1p60))
    return A * (log(A) - 1);

  // lgamma(A) = Log + log(Product).
  Pair<T> Log;
  T Product = 1;
  bool Inverse = A < T(1.5);
  if (A >= StirlingLimit<T>) {
    Log = stirling(A);
  } else {
    SmallGamma<T> Small = smallGamma(A);
    Log = {Small.Log, 0};
    Product = Small.Product;
  }
  if (X < -TinyGamma<T>) {
    T Factor = abs(reflection(X)) * (1 / Pi<T>);
    Product = Inverse ? quotient(Factor, Product) : Factor * Product;
    Log = -Log;
    Inverse = true;
  }
  Pair<T> Rest = Inverse ? -preciseLog(Product) : preciseLog(Product);
  return positiveZero((Log.High + Rest.High) + (Log.Low + Rest.Low));
}

template <class T> int gammaSign(T X) {
  T Half = T(0.5) * floor(X);
  bool Negative = X == 0 ? signBit(X) : X < 0 && floor(X) != X && floor(Half) != Half;
  return Negative ? -1 : 1;
}

} // namespace vkcc::device
