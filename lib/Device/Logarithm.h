// Logarithms, and pow.
#pragma once

#include "Exponential.h"

namespace vkcc::device {

/// (1 + Excess) * 2^Exponent, with the first factor between √½ and √2.
template <class T> struct NearOne {
  T Excess, Exponent;
};

/// For a positive normal X, which stands for X * 2^Offset.
template <class T> NearOne<T> splitNormal(T X, T Offset = -T(0)) {
  constexpr uint32_t ExponentMask = ~0U << TopFractionBits<T>;
  uint32_t Shifted = (topWord(X) - topWord(T(0.7071067811865476))) & ExponentMask;
  constexpr T Unshift = T(1) / (1 << TopFractionBits<T>);
  return {withTopWord(X, topWord(X) - Shifted) - 1, mad(T(int(Shifted)), Unshift, Offset)};
}

/// For a positive finite X.
template <class T> NearOne<T> split(T X) {
  return splitNormal(lift(X), needsLift(X) ? T(-LiftBits) : T(0));
}

/// log(1 + F) - F + Addend.
inline float log1pExcess(float F, float Addend) { return mad(F * F, log1pSeries(F), Addend); }

// A polynomial in F would need twenty terms. log(1 + F) = 2 atanh(S), and 2S = F - S F.
inline double log1pExcess(double F, double Addend) {
  double S = F * reciprocal(2 + F), Z = S * S, HalfSquare = 0.5 * F * F;
  return mad(S, mad(Z, mad(Z, atanhSeries(Z), 2.0 / 3), HalfSquare), Addend) - HalfSquare;
}

/// log(X) + Addend, for a small addend.
template <class T> T log(NearOne<T> X, T Addend) {
  return mad(X.Exponent, Ln2<T>.High,
             X.Excess + log1pExcess(X.Excess, mad(X.Exponent, Ln2<T>.Low, Addend)));
}

/// `Result`, or what every logarithm gives for an X that is not positive and finite.
template <class T> T finishLog(T Result, T X) {
  X = lift(X);
  if (isPositiveNormal(X))
    return Result;
  return X == 0 ? -Infinity<T> : X > 0 ? X : NaN<T>;
}

template <class T> T log(T X) { return finishLog(log(split(X), -T(0)), X); }

template <class T> T fractionLog(T Excess, Pair<T> Factor) {
  return mad(Excess, Factor, log1pExcess(Excess, -T(0)) * Factor.High);
}

template <class T> T log2(T X) {
  auto [Excess, Exponent] = split(X);
  return finishLog(Exponent + fractionLog(Excess, Log2OfE<T>), X);
}

template <class T> T log10(T X) {
  auto [Excess, Exponent] = split(X);
  return finishLog(mad(Exponent, Log10Of2<T>, fractionLog(Excess, Log10OfE<T>)), X);
}

/// log((1 + X) * 2^Offset), for a finite X > -1.
template <class T> T finiteLog1p(T X, T Offset = 0) {
  T Sum = 1 + X;
  NearOne<T> Split = splitNormal(Sum, Offset);
  T Lost = (X - (Sum - 1)) * roughReciprocal(min(Sum, T(0x1p100)));
  if (Split.Exponent == 0)
    Split.Excess = X, Lost = 0;
  return log(Split, Lost);
}

template <class T> T log1p(T X) { return X == 0 ? X : finishLog(finiteLog1p(X), 1 + X); }

/// log(X) with 6 (float) or 11 (double) more bits than T has, for a positive finite X.
template <class T> Pair<T> preciseLog(T X) {
  auto [F, Exponent] = split(X);
  // log(1 + F) = 2 atanh(S), with S = F / (2 + F).
  T Reciprocal = moderateReciprocal(2 + F), S = F * Reciprocal;
  T SLow = residual(mad(S, T(-2), F), S, F) * Reciprocal;
  Pair<T> Sum;
  if constexpr (IsFloat<T>) {
    T Z = S * S;
    Sum = {2 * S, mad(S * Z, mad(Z, atanhSeries(Z), T(2) / 3), 2 * mad(SLow, Z, SLow))};
  } else {
    Pair<T> Z = exactProduct(S, S);
    Pair<T> Factor = orderedSum(T(2) / 3, mad(Z.High, atanhSeries(Z.High), 0x1.5555555555555p-55));
    T Slope = mad(Z.High, Z.High, Z.High);
    Sum = orderedSum<T>({2 * S, 2 * mad(SLow, Slope, SLow)}, Z * S * Factor);
  }
  Sum = orderedSum<T>({Exponent * Ln2<T>.High, Exponent * Ln2<T>.Low}, Sum);
  return orderedSum(Sum.High, Sum.Low);
}

/// pow(X, Y), given `Result` = |X|^Y for a finite X other than zero.
template <class T> T specialPow(T Result, T X, T Y) {
  T A = lift(abs(X));
  bool Whole = floor(Y) == Y, Odd = Whole && floor(T(0.5) * Y) != T(0.5) * Y;
  if (A == 0 || A == Infinity<T>)
    Result = (A == 0) == (Y < 0) ? Infinity<T> : 0;
  else if (X < 0 && !Whole)
    Result = NaN<T>;
  if (isNaN(X) || isNaN(Y))
    Result = NaN<T>;
  return X == 1 || Y == 0 ? 1 : flipSign(Result, Odd ? topWord(X) : 0);
}

template <class T> T pow(T X, T Y) {
  // Any larger power overflows or underflows, unless the base is 1.
  constexpr T Limit = byType<T>(0x1p40, 0x1p70);
  T Result = exp(preciseLog(abs(X)) * (abs(Y) < Limit ? Y : copySign(Limit, Y)));
  if (isPositiveNormal(X) && !isNaN(Y)) [[likely]]
    return Result;
  return specialPow(Result, X, Y);
}

/// By repeated squaring, in the order that the host's __builtin_powi uses.
template <class T> T powi(T X, int N) {
  uint32_t Rest = N < 0 ? -uint32_t(N) : uint32_t(N);
  T Result = Rest & 1 ? X : 1;
  while (Rest >>= 1) {
    X *= X;
    if (Rest & 1)
      Result *= X;
  }
  return N < 0 ? 1 / Result : Result;
}

} // namespace vkcc::device
