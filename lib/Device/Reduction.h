// The reduction of an angle to quarter turns and a rest within about ±π/4.
#pragma once

#include "Pair.h"
#include "SoftFloat.h"

namespace vkcc::device {

template <class T> struct Angle {
  T Rest;
  uint32_t Quarters; ///< only the last two bits count
};

/// The bits of 2/π, from the one that weighs half a turn in its product with the last bit of
/// 2^LeastExponent. From there on, three words of π/2 no longer reduce an angle.
template <class T> struct TwoOverPi;

template <> struct TwoOverPi<float> {
  static constexpr int LeastExponent = 16, Count = 7;
  uint32_t Words[Count] = {0x00517cc1, 0xb727220a, 0x94fe13ab, 0xe8fa9a6e,
                           0xe06db14a, 0xcc9e21c8, 0x20ff28b1};
};

template <> struct TwoOverPi<double> {
  static constexpr int LeastExponent = 30, Count = 19;
  uint64_t Words[Count] = {
      0x000000a2f9836e4e, 0x441529fc2757d1f5, 0x34ddc0db6295993c, 0x439041fe5163abde,
      0xbbc561b7246e3a42, 0x4dd2e006492eea09, 0xd1921cfe1deb1cb1, 0x29a73ee88235f52e,
      0xbb4484e99c7026b4, 0x5f7e413991d63983, 0x5339f49c845f8bbd, 0xf9283b1ff897ffde,
      0x05980fef2f118b5a, 0x0a6d1f6d367ecf27, 0xcb09b74f463f669e, 0x5fea2d7527bac7eb,
      0xe5f17b3d0739f78a, 0x5292ea6bfb5fb11f, 0x8d5d0856033046fc};
};

/// Moves word `Index` to the front. An indexed table would cost every invocation private memory.
template <int Step, class W, int Count> void rotateToFront(W (&Words)[Count], uint32_t Index) {
#pragma GCC unroll 64
  for (int I = 0; I + Step < Count; ++I) {
    W Stays = Words[I], Arrives = Words[I + Step];
    Words[I] = Index & Step ? Arrives : Stays;
  }
  if constexpr (Step > 1)
    rotateToFront<Step / 2>(Words, Index);
}

/// Payne and Hanek's method: only three words of 2/π matter, because earlier bits make whole turns.
template <class T> Angle<T> reduceLargeAngle(T A) {
  using F = FormatOf<T>;
  using W = WordOf<T>;
  constexpr int Bits = F::WordBits;
  TwoOverPi<T> Table;
  uint32_t Start = exponentOf(A) - Table.LeastExponent, Shift = Start % Bits;
  rotateToFront<(TwoOverPi<T>::Count - 3) / 2>(Table.Words, Start / Bits);
  auto Word = [&](W First, W Next) { return W(First << Shift | Next >> 1 >> (Bits - 1 - Shift)); };

  W Significand = (toBits(A) & (F::Unit - 1)) | F::Unit;
  Wide<W> Turns = multiplyWide(Significand, Word(Table.Words[1], Table.Words[2])) +
                  Wide<W>{Significand * Word(Table.Words[0], Table.Words[1]),
                          multiplyWide(Significand, Word(Table.Words[2], Table.Words[3])).High};
  W Quarters = (Turns.High + (W(1) << (Bits - 3))) >> (Bits - 2);
  Turns.High -= Quarters << (Bits - 2);
  bool Negative = Turns.High & F::Sign;

  // What is left of a quarter turn, as a pair in [1, 2) times 2^-Zeros.
  auto [Top, Zeros] = normalize(select(Negative, -Turns, Turns));
  constexpr int Guard = soft::GuardBits<F>;
  T High = fromBits<T>(toBits(T(0.5)) + (Top >> Guard));
  T Low = T(int(Top) & ((1 << Guard) - 1)) * powerOfTwo<T>(2 - Bits);
  T Rest = mad(High, HalfPi<T>, Low * HalfPi<T>.High) * powerOfTwo<T>(-Zeros);
  return {isFinite(A) ? Negative ? -Rest : Rest : NaN<T>, uint32_t(Quarters)};
}

/// For an angle that is not negative, in radians.
template <class T> Angle<T> reduceAngle(T A) {
  if (!(A < powerOfTwo<T>(TwoOverPi<T>::LeastExponent))) [[unlikely]]
    return reduceLargeAngle(A);
  auto [N, Quarters] = nearestProduct(A, T(0.6366197723675814));
  constexpr T Third = byType<T>(-0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110);
  T Rest = residual(residual(A, N, HalfPi<T>.High), N, HalfPi<T>.Low);
  return {fmaFlushes<T>() && A < LeastNormal<T> ? A : mad(N, -Third, Rest), uint32_t(Quarters)};
}

/// For an angle that is not negative, in half turns.
template <class T> Angle<T> reduceHalfTurns(T A) {
  A = mad(floor(T(0.5) * A), T(-2), A);
  auto [N, Quarters] = nearestProduct(A, T(2));
  T Rest = mad(N, T(-0.5), A);
  return {mad(Rest, Pi<T>, Rest * (2 * HalfPi<T>.Low)), uint32_t(Quarters)};
}

} // namespace vkcc::device
