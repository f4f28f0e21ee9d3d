// Floating-point formats, and access to the bits of their values.
#pragma once

#include <stdint.h> // NOLINT(modernize-deprecated-headers): devices have no C++ library.

/// Stays a function in the module, however often it is called.
#define VKCC_OUTLINED __attribute__((noinline))

namespace vkcc::device {

/// An IEEE 754 binary format, held in the low bits of an unsigned W.
template <class W, int ExponentWidth, int FractionWidth> struct Format {
  using Word = W;
  static constexpr int WordBits = 8 * sizeof(W);
  static constexpr int ExponentBits = ExponentWidth;
  static constexpr int FractionBits = FractionWidth;
  static constexpr int Bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr W Unit = W(1) << FractionBits; ///< the implicit bit; the least normal number
  static constexpr W Sign = Unit << ExponentBits;
  static constexpr W Infinity = Sign - Unit;
  static constexpr W NaN = Infinity | Unit >> 1;
};

using Binary16 = Format<uint32_t, 5, 10>;
using BFloat16 = Format<uint32_t, 8, 7>;
using Binary32 = Format<uint32_t, 8, 23>;
using Binary64 = Format<uint64_t, 11, 52>;

template <class T> struct FormatOf;
template <> struct FormatOf<float> : Binary32 {};
template <> struct FormatOf<double> : Binary64 {};

template <class T> using WordOf = typename FormatOf<T>::Word;
template <class T> inline constexpr bool IsFloat = sizeof(T) == 4;
template <class T> inline constexpr int Precision = FormatOf<T>::FractionBits + 1;
template <class T> inline constexpr int MaxExponent = FormatOf<T>::Bias;
template <class T> inline constexpr int MinExponent = 1 - FormatOf<T>::Bias;
template <class T> inline constexpr T Infinity = T(__builtin_inff());
template <class T> inline constexpr T NaN = T(__builtin_nanf(""));

template <class T> inline constexpr T LeastNormal = IsFloat<T> ? __FLT_MIN__ : __DBL_MIN__;

/// The first argument for float, the second for double.
template <class T> consteval T byType(double ForFloat, double ForDouble) {
  return T(IsFloat<T> ? ForFloat : ForDouble);
}

template <class T> constexpr T min(T A, T B) { return B < A ? B : A; }
template <class T> constexpr T max(T A, T B) { return A < B ? B : A; }
/// Keeps a NaN.
template <class T> constexpr T clamp(T X, T Low, T High) { return min(max(X, Low), High); }

inline int leadingZeros(uint32_t NonZero) { return __builtin_clz(NonZero); }
inline int leadingZeros(uint64_t NonZero) { return __builtin_clzll(NonZero); }

template <class T> WordOf<T> toBits(T X) { return __builtin_bit_cast(WordOf<T>, X); }
template <class T> T fromBits(WordOf<T> Bits) { return __builtin_bit_cast(T, Bits); }

// 64-bit integers are slow or missing, so most code sees a double as two words. The top
// word holds the sign, the exponent and the first bits of the fraction; a float is its own.
using WordPair = uint32_t __attribute__((vector_size(8)));

template <class T> inline constexpr int TopFractionBits = 31 - FormatOf<T>::ExponentBits;
inline constexpr uint32_t TopSign = 0x80000000;

inline uint32_t topWord(float X) { return toBits(X); }
inline uint32_t topWord(double X) { return __builtin_bit_cast(WordPair, X)[1]; }
inline uint32_t bottomWord(float X) { return toBits(X); }
inline uint32_t bottomWord(double X) { return __builtin_bit_cast(WordPair, X)[0]; }

inline float withTopWord(float /*X*/, uint32_t Top) { return fromBits<float>(Top); }
inline double withTopWord(double X, uint32_t Top) {
  return __builtin_bit_cast(double, WordPair{bottomWord(X), Top});
}

template <class T> bool signBit(T X) { return (topWord(X) & TopSign) != 0; }

/// X, negated if the top bit of `Word` is set.
template <class T> T flipSign(T X, uint32_t Word) {
  return withTopWord(X, topWord(X) ^ (Word & TopSign));
}

template <class T> T copySign(T X, T Sign) {
  return withTopWord(X, (topWord(X) & ~TopSign) | (topWord(Sign) & TopSign));
}

/// The unbiased exponent field: MinExponent - 1 for zero and denormals.
template <class T> int exponentOf(T X) {
  return int((topWord(X) & ~TopSign) >> TopFractionBits<T>) - MaxExponent<T>;
}

/// Tests the bits, so the answer does not depend on how the device treats denormals.
template <class T> bool isPositiveNormal(T X) {
  return topWord(X) - topWord(LeastNormal<T>) < topWord(Infinity<T>) - topWord(LeastNormal<T>);
}

/// 2^N, which must be a normal number.
template <class T> T powerOfTwo(int N) {
  return withTopWord(T(0), uint32_t(N + MaxExponent<T>) << TopFractionBits<T>);
}

/// X * 2^N, where X and the result are normal numbers.
template <class T> T addToExponent(T X, int N) {
  return withTopWord(X, topWord(X) + (uint32_t(N) << TopFractionBits<T>));
}

} // namespace vkcc::device
