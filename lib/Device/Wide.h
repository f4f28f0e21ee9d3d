// Unsigned integers of two words, for products of significands.
#pragma once

#include "Bits.h"

/// The compiler's: the high word of a product, with no need for 64-bit integers.
uint32_t __vkcc_mul_high(uint32_t A, uint32_t B) noexcept; // NOLINT(bugprone-reserved-identifier)

namespace vkcc::device {

template <class W> struct Wide {
  W High, Low;

  Wide operator-() const { return {-High - (Low != 0), -Low}; }
  Wide operator+(Wide Other) const {
    W Sum = Low + Other.Low;
    return {High + Other.High + (Sum < Low), Sum};
  }
};

/// Word by word, because `?:` would select a pair of 32-bit words as one 64-bit integer.
template <class W> Wide<W> select(bool First, Wide<W> A, Wide<W> B) {
  return {First ? A.High : B.High, First ? A.Low : B.Low};
}

inline Wide<uint32_t> multiplyWide(uint32_t A, uint32_t B) {
  return {__vkcc_mul_high(A, B), A * B};
}

inline Wide<uint64_t> multiplyWide(uint64_t A, uint64_t B) {
  uint64_t ALow = uint32_t(A), AHigh = A >> 32, BLow = uint32_t(B), BHigh = B >> 32;
  uint64_t Bottom = ALow * BLow;
  uint64_t First = AHigh * BLow + (Bottom >> 32);
  uint64_t Second = ALow * BHigh + uint32_t(First);
  return {AHigh * BHigh + (First >> 32) + (Second >> 32), Second << 32 | uint32_t(Bottom)};
}

/// X >> Count, with the last bit set if a one was shifted out. X's top bit must be clear; Count
/// may pass the width.
template <class W> W shiftRightSticky(W X, int Count) {
  Count = min(Count, int(8 * sizeof(W) - 1));
  W Kept = X >> Count;
  return Kept | (Kept << Count != X);
}

template <class W> Wide<W> shiftRightSticky(Wide<W> X, int Count) {
  constexpr int Bits = 8 * sizeof(W);
  bool Far = Count >= Bits;
  W High = Far ? 0 : X.High, Low = Far ? X.High | (X.Low != 0) : X.Low;
  Count = min(Far ? Count - Bits : Count, Bits - 1);
  W Kept = Low >> Count;
  return {High >> Count, High << 1 << (Bits - 1 - Count) | Kept | (Kept << Count != Low)};
}

template <class W> struct Normalized {
  W Top;
  int Shift;
};

/// Shifts X left until its leading one is the second bit from the top, and gives the upper word,
/// with the last bit set if the lower one is not zero. X's top bit must be clear.
template <class W> Normalized<W> normalize(Wide<W> X) {
  constexpr int Bits = 8 * sizeof(W);
  bool Far = X.High == 0;
  W High = Far ? X.Low >> 1 : X.High, Low = Far ? X.Low << (Bits - 1) : X.Low;
  int Shift = leadingZeros(High | 1) - 1 + (High == 0);
  return {High << Shift | Low >> 1 >> (Bits - 1 - Shift) | (Low << Shift != 0),
          Far ? Shift + Bits - 1 : Shift};
}

} // namespace vkcc::device
