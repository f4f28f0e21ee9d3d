// Exponentials. Each takes out a power of two, and leaves an argument within ±log(2) / 2.
#pragma once

#include "Pair.h"
#include "Polynomials.h"

namespace vkcc::device {

/// Fraction * 2^Exponent, which may be out of range.
template <class T> struct Scaled {
  T Fraction;
  int Exponent;

  T value() const { return scale(Fraction, Exponent); }
};

/// Beyond the first, exp(x) is not a normal number. The second is as far as `scale` reaches.
template <class T> inline constexpr T NormalExpLimit = byType<T>(87, 708);
template <class T> inline constexpr T ScaledExpLimit = byType<T>(172, 1414);

/// Whether the driver's exp2 is good to 2 ULP, which is better than Vulkan promises.
inline bool hasPreciseExp2() { return __vkcc_spec_constant(VKCC_SPEC_PRECISE_EXP2, 0) != 0; }

/// The remainder of X after N times a constant, whose high part is short.
template <class T> Pair<T> reduce(T X, T N, Pair<T> Constant) {
  return {mad(N, -Constant.High, X), N * -Constant.Low};
}

template <class T> T reducedExp(T R) { return mad(mad(expSeries(R), R, T(1)), R, T(1)); }

/// exp(R) - 1, for a reduced R whose low part need not be tiny.
template <class T> Pair<T> reducedExpm1(Pair<T> R) {
  auto [High, Low] = orderedSum(R.High, R.Low);
  return {High, mad(High * High, expSeries(High), mad(High, Low, Low))};
}

/// exp(R) to less than one ULP, so that a result that can be represented is exact.
template <class T> T faithfulExp(Pair<T> R) {
  Pair<T> Excess = reducedExpm1(R), Sum = orderedSum(T(1), Excess.High);
  return Sum.High + (Sum.Low + Excess.Low);
}

/// exp(X), for |X| up to 350 (float) or 2800 (double).
template <class T> Scaled<T> scaledExp(T X) {
  auto [N, Exponent] = nearestProduct(X, Log2OfE<T>.High);
  return {reducedExp(mad(N, -Ln2<T>.Low, mad(N, -Ln2<T>.High, X))), Exponent};
}

template <class T> Scaled<T> scaledExp(Pair<T> X) {
  auto [N, Exponent] = nearestProduct(X.High, Log2OfE<T>.High);
  Pair<T> R = reduce(X.High, N, Ln2<T>);
  return {faithfulExp<T>({R.High, R.Low + X.Low}), Exponent};
}

/// Only for arguments that are near the limit or past it.
template <class T> T extremeExp(Scaled<T> Result, T X) {
  return abs(X) <= ScaledExpLimit<T> ? Result.value() : X < 0 ? 0 : X * Infinity<T>;
}

/// The value of `Result`, which is exp(X) if X is in range, and anything otherwise.
template <class T> T finishExp(Scaled<T> Result, T X) {
  if (abs(X) < NormalExpLimit<T>) [[likely]]
    return addToExponent(Result.Fraction, Result.Exponent);
  return extremeExp(Result, X);
}

/// Takes out no more than a normal power of two. The rest may overflow or underflow in exp2.
inline float nativeExp(float X) {
  constexpr float Biased = Rounder<float> + MaxExponent<float>;
  auto Bits = [](float Y) { return int(toBits(Y)); };
  int Sum =
      clamp(Bits(mad(X, Log2OfE<float>.High, Biased)), Bits(Biased - 126), Bits(Biased + 127));
  float R = fused(X, Log2OfE<float>.High, Biased - fromBits<float>(Sum));
  return __vkcc_native_exp2(mad(X, Log2OfE<float>.Low, R)) * fromBits<float>(uint32_t(Sum) << 23);
}

template <class T> T exp(T X) {
  if constexpr (IsFloat<T>)
    if (hasPreciseExp2() && isFused<T>())
      return nativeExp(X);
  return finishExp(scaledExp(X), X);
}

template <class T> T exp(Pair<T> X) { return finishExp(scaledExp(X), X.High); }

/// 2^X, where that is known to be a normal number or X is NaN.
template <class T> T moderateExp2(T X) {
  if constexpr (IsFloat<T>)
    if (hasPreciseExp2())
      return __vkcc_native_exp2(X);
  auto [N, Exponent] = nearestProduct(X, T(1));
  return reducedExp((X - N) * T(0.6931471805599453)) * powerOfTwo<T>(Exponent);
}

template <class T> T exp2(T X) {
  if constexpr (IsFloat<T>)
    if (hasPreciseExp2()) {
      bool Denormal = keepsDenormals() && X < MinExponent<T>;
      T Result = __vkcc_native_exp2(Denormal ? X + Precision<T> : X);
      return Denormal ? Result * powerOfTwo<T>(-Precision<T>) : Result;
    }
  constexpr T Factor = T(0.6931471805599453);
  auto [N, Exponent] = nearestProduct(X, T(1));
  return finishExp<T>({reducedExp((X - N) * Factor), Exponent}, X * Factor);
}

template <class T> T exp10(T X) {
  auto [N, Exponent] = nearestProduct(X, T(3.321928094887362));
  Pair<T> R = reduce(X, N, Log10Of2<T>);
  return finishExp<T>({faithfulExp(orderedSum(R.High, R.Low) * Ln10<T>), Exponent},
                      X * Ln10<T>.High);
}

template <class T> T expm1(T X) {
  T Limited = clamp(X, T(-50), byType<T>(89, 710));
  auto [N, Exponent] = nearestProduct(Limited, Log2OfE<T>.High);
  Pair<T> Excess = reducedExpm1(reduce(Limited, N, Ln2<T>));
  // Half the result, because 2^N overflows before the result does.
  T Half = powerOfTwo<T>(Exponent - 1);
  T Result = 2 * mad(Half, Excess.Low, mad(Half, Excess.High, Half - T(0.5)));
  return abs(X) < powerOfTwo<T>(-Precision<T> - 1) ? X : Result;
}

} // namespace vkcc::device
