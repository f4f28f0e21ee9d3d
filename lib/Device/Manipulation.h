// The functions whose results are exact: remainders, and the parts of a number.
#pragma once

#include "SoftFloat.h"

namespace vkcc::device {

template <class T> WordOf<T> magnitudeBits(T X) { return soft::magnitude<FormatOf<T>>(toBits(X)); }

/// Not zero, infinite or NaN, even where the device flushes denormals.
template <class T> bool isOrdinary(T X) { return magnitudeBits(X) - 1 < FormatOf<T>::Infinity - 1; }

template <class T> soft::Unpacked<FormatOf<T>> unpack(T X) {
  return soft::unpack<FormatOf<T>>(magnitudeBits(X));
}

template <class T> T ldexp(T X, int N) {
  using F = FormatOf<T>;
  if (N >= MinExponent<T> && N <= MaxExponent<T>) [[likely]]
    return X * powerOfTwo<T>(N);
  auto [Significand, Exponent] = unpack(X);
  Exponent += clamp(N, -4 * F::Bias, 4 * F::Bias);
  T Result = fromBits<T>(soft::round<F>(Significand << soft::GuardBits<F>, Exponent));
  return isOrdinary(X) ? copySign(Result, X) : X;
}

template <class T> T frexp(T X, int *Exponent) {
  auto Parts = unpack(X);
  *Exponent = isOrdinary(X) ? Parts.Exponent + MinExponent<T> : 0;
  return isOrdinary(X) ? copySign(fromBits<T>(toBits(T(0.25)) + Parts.Significand), X) : X;
}

template <class T> int ilogb(T X) {
  // FP_ILOGB0 and FP_ILOGBNAN, as the host's <cmath> has them on x86-64.
  constexpr int Undefined = -__INT_MAX__ - 1;
  if (isOrdinary(X))
    return unpack(X).Exponent - MaxExponent<T>;
  return isInfinite(X) ? __INT_MAX__ : Undefined;
}

template <class T> T logb(T X) {
  return isOrdinary(X) ? T(ilogb(X)) : X == 0 ? -Infinity<T> : abs(X);
}

template <class T> T modf(T X, T *Whole) {
  T Floor = floor(abs(X));
  *Whole = copySign(Floor, X);
  return copySign(isInfinite(X) ? 0 : abs(X) - Floor, X);
}

template <class T> T nextafter(T X, T Y) {
  using W = WordOf<T>;
  W From = magnitudeBits(X), To = magnitudeBits(Y);
  if (max(From, To) > FormatOf<T>::Infinity)
    return NaN<T>;
  if (From == 0)
    return copySign(fromBits<T>(To != 0), Y);
  bool Shrinks = signBit(X) != signBit(Y) || To < From;
  return fromBits<T>(toBits(X) + (Shrinks ? ~W(0) : W(To != From)));
}

template <class T> T fdim(T X, T Y) { return X <= Y ? 0 : X - Y; }

template <class T> struct Division {
  T Remainder;
  int Quotient; ///< its last bits, with its sign
};

/// X over Y, with the quotient rounded to nearest even or toward zero.
template <bool Nearest, class T> Division<T> divideWithRemainder(T X, T Y) {
  using F = FormatOf<T>;
  using W = WordOf<T>;
  if (!isFinite(X) || isNaN(Y) || magnitudeBits(Y) == 0)
    return {NaN<T>, 0};
  auto Dividend = unpack(X), Divisor = unpack(Y);
  // One more bit than the quotient has tells whether the remainder reaches half of Y.
  int Bits = Dividend.Exponent - Divisor.Exponent + 1;
  if (Bits < 0 || !isOrdinary(X) || !isOrdinary(Y))
    return {X, 0};

  soft::LongDivision<F> Long(Dividend.Significand, Divisor.Significand);
  do {
    Long.step(min(Bits, Long.MaxStep));
    Bits -= Long.MaxStep;
  } while (Bits > 0);
  W Halves = Long.quotient(), Rest = Long.remainder();
  bool Up = Nearest && Halves & 1 && (Rest != 0 || Halves & 2);
  if (Halves & 1)
    Rest = Up ? Divisor.Significand - Rest : Divisor.Significand + Rest;

  W Result = soft::normalizeAndRound<F>(Rest, Divisor.Exponent - 1 + soft::GuardBits<F>);
  int Quotient = int((Halves >> 1) + Up) & 7;
  return {flipSign(fromBits<T>(Rest == 0 ? 0 : Result), Up ? ~topWord(X) : topWord(X)),
          signBit(X) != signBit(Y) ? -Quotient : Quotient};
}

template <class T> VKCC_OUTLINED T slowFmod(T X, T Y) {
  return divideWithRemainder<false>(X, Y).Remainder;
}

/// A small quotient is guessed right or too large by one, and either leaves an exact remainder.
template <class T> T fmod(T X, T Y) {
  T A = abs(X), B = abs(Y);
  T Quotient = floor(A * (roughReciprocal(B) * byType<T>(1 + 0x1p-19, 1 + 0x1p-35)));
  if (Quotient < byType<T>(0x1p17, 0x1p33) && B > T(0x1p-60) && B < T(0x1p60)) [[likely]] {
    T Rest = residual(A, Quotient, B);
    return copySign(A < B ? A : Rest < 0 ? Rest + B : Rest, X);
  }
  return slowFmod(X, Y);
}

template <class T> T remainder(T X, T Y) { return divideWithRemainder<true>(X, Y).Remainder; }

template <class T> T remquo(T X, T Y, int *Quotient) {
  Division<T> Result = divideWithRemainder<true>(X, Y);
  *Quotient = Result.Quotient;
  return Result.Remainder;
}

} // namespace vkcc::device
