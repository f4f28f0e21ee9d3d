// What the integer instructions of PTX/Instructions.def need. Signed arithmetic wraps here.
#pragma once

#include "../PTX/Words.h"

#include <vkcc/cuda/cuda_runtime.h>

#include <tuple>
#include <type_traits>

#pragma clang attribute push([[gnu::always_inline]], apply_to = function)
namespace vkcc::ptx {

template <class T> constexpr unsigned Width = 8 * sizeof(T);
template <unsigned Bits>
using Unsigned = std::tuple_element_t<__builtin_ctz(Bits / 8),
                                      std::tuple<uint8_t, uint16_t, uint32_t, unsigned long long>>;
/// The integer of that width with the signedness of `T`.
template <class T, unsigned Bits>
using Part =
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Unsigned<Bits>>, Unsigned<Bits>>;
template <class T> using Wide = Part<T, sizeof(T) < 8 ? 2 * Width<T> : 64>;

template <class T> Unsigned<Width<T>> bitsOf(T X) {
  return __builtin_bit_cast(Unsigned<Width<T>>, X);
}

template <class T> T addCarrying(T A, T B, bool In, unsigned M, bool &Carry) {
  const T Sum = A + B + In;
  if (M & SetsCarry)
    Carry = In ? bitsOf(Sum) <= bitsOf(A) : bitsOf(Sum) < bitsOf(A);
  return Sum;
}

/// As in the hardware, the flag is set if there is no borrow. Only code that mixes additions and
/// subtractions in one chain can tell.
template <class T> T subtractCarrying(T A, T B, bool In, unsigned M, bool &Carry) {
  return addCarrying<T>(A, ~B, In, M, Carry);
}

template <class T> T highProduct(T A, T B) {
  if constexpr (sizeof(T) == 2)
    return Wide<T>(A) * B >> 16;
  else
    return vkcc::mul_hi(A, B);
}

/// PTX gives any value for a divisor of zero, and does not trap.
template <class T> T quotient(T A, T B) {
  return B == 0 ? T(-1) : std::is_signed_v<T> && B == T(-1) ? T(-A) : T(A / B);
}

template <class T> T shiftLeft(T A, unsigned Count) { return Count < Width<T> ? A << Count : 0; }
template <class T> T shiftRight(T A, unsigned Count) {
  return Count < Width<T> ? A >> Count : A < 0 ? -1 : 0;
}

/// `Count` set bits from bit `First` on, as far as they fit.
template <class T> T ones(unsigned First, unsigned Count) {
  return shiftLeft<T>(~shiftLeft<T>(-1, Count), First);
}

/// The manual takes only the low byte of a field's place and length. GPUs do that only for words.
template <class T> unsigned bitCount(unsigned Given) {
  return Width<T> == 32 ? Given & 255 : Given;
}

/// Those bits of `A`, extended as its type says.
template <class T> T field(T A, unsigned First, unsigned Count) {
  const unsigned Spare = Count < Width<T> ? Width<T> - Count : 0;
  return shiftRight(shiftLeft(shiftRight(A, First), Spare), Spare);
}

template <class T> T highProduct24(T A, T B) { return highProduct<T>(A << 8, B << 8); }

/// The highest bit that differs from the sign, or -1.
template <class T> int highestBit(T A) {
  return Width<T> - 1 - __builtin_clzg(bitsOf<T>(A < 0 ? ~A : A), int(Width<T>));
}

/// Turns the table into a sum of products modulo 2, which has few terms for the usual functions.
inline unsigned byTruthTable(unsigned A, unsigned B, unsigned C, unsigned Table) {
  Table ^= Table << 1 & 0xaa;
  Table ^= Table << 2 & 0xcc;
  Table ^= Table << 4 & 0xf0;
  const auto Linear = [&](unsigned Terms) { return -(Terms & 1) ^ (-(Terms >> 1 & 1) & C); };
  return Linear(Table) ^ (Linear(Table >> 2) & B) ^
         ((Linear(Table >> 4) ^ (Linear(Table >> 6) & B)) & A);
}

/// A selector with its top bit set gives the sign of its byte.
inline unsigned permute(unsigned A, unsigned B, unsigned Selectors) {
  const unsigned Bytes = __byte_perm(A, B, Selectors);
  const unsigned Signed = __byte_perm(0, -1, Selectors >> 1 & 0x4444);
  return (Bytes & ~Signed) | ((Bytes >> 7 & 0x01010101) * 0xff & Signed);
}

inline unsigned choose(unsigned Which, unsigned A, unsigned B, unsigned C, unsigned D) {
  return Which & 2 ? (Which & 1 ? D : C) : (Which & 1 ? B : A);
}

template <class T, class S> T clampTo(S X) {
  constexpr T Low = std::numeric_limits<T>::min(), High = std::numeric_limits<T>::max();
  return std::cmp_less(X, Low) ? Low : std::cmp_greater(X, High) ? High : T(X);
}

template <class T> unsigned packClamped(int A, int B, unsigned Rest) {
  return (Rest << Width<T> | bitsOf(clampTo<T>(A))) << Width<T> | bitsOf(clampTo<T>(B));
}

} // namespace vkcc::ptx
#pragma clang attribute pop
