// The formats of <cuda_fp8.h>. They work on bits, so no device's treatment of denormals matters.
#pragma once

#include "../cuda_bf16.h"

namespace vkcc::cuda {

/// The fields of a float or a double.
template <class Real, class Bits, int Fraction> struct real_fields {
  static constexpr int width = 8 * sizeof(Real), fraction_bits = Fraction;
  static constexpr int bias = (1 << (width - 2 - Fraction)) - 1;

  explicit real_fields(Real x) : bits(__builtin_bit_cast(Bits, x)) {}
  bool negative() const { return bits >> (width - 1) != 0; }
  int exponent() const { return int(bits << 1 >> (Fraction + 1)) - bias; }
  Bits fraction() const { return bits & ((Bits(1) << Fraction) - 1); }
  bool is_infinite() const { return exponent() > bias && fraction() == 0; }
  bool is_nan() const { return exponent() > bias && fraction() != 0; }

  Bits bits;
};
inline auto fields_of(float x) { return real_fields<float, unsigned, 23>(x); }
inline auto fields_of(double x) { return real_fields<double, unsigned long long, 52>(x); }

/// A sign, an exponent and `Fraction` bits. Without saturation, what is too large gets the code
/// after `Highest`: infinity in e5m2, and NaN in e4m3, which has no infinity.
template <int Fraction, unsigned Highest> struct signed_float8 {
  static constexpr int bias = (1 << (6 - Fraction)) - 1;
  static constexpr unsigned nan = 0x7f;

  /// Rounds to nearest even.
  template <class Real> static unsigned char encode(Real x, bool saturate = true) {
    const auto from = fields_of(x);
    constexpr int digits = decltype(from)::fraction_bits + 1;
    const unsigned sign = from.negative() ? 0x80 : 0;
    // Only a double's NaN keeps its sign, and what fits of its fraction.
    if (from.is_nan())
      return sizeof(Real) == 4 ? nan
                               : sign | (Highest + 1) | 1 << (Fraction - 1) |
                                     unsigned(from.fraction() >> (digits - 1 - Fraction));
    constexpr decltype(from.bits) one = 1;
    const int exponent = from.exponent() + bias, normal = exponent < 1 ? 1 : exponent;
    const int dropped = digits - 1 - Fraction + normal - exponent;
    unsigned code = 0;
    if (dropped <= digits) {
      const auto all = from.fraction() | one << (digits - 1);
      // The leading digit adds one to the exponent, and so does a carry out of the fraction.
      code = unsigned((all + (one << (dropped - 1)) - 1 + (all >> dropped & 1)) >> dropped) +
             (unsigned(normal - 1) << Fraction);
    }
    return sign | (code <= Highest ? code : Highest + !saturate);
  }

  static float decode(unsigned char code) {
    const unsigned magnitude = code & 0x7f;
    if (magnitude == nan || magnitude > Highest + 1)
      return __builtin_bit_cast(float, 0x7fffffff);
    const float value =
        magnitude > Highest ? __builtin_inff()
        : magnitude >> Fraction == 0
            ? float(magnitude) * (1.0F / (1 << (bias - 1 + Fraction)))
            : __builtin_bit_cast(float, (magnitude << (23 - Fraction)) + ((127 - bias) << 23));
    return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, value) | (code & 0x80U) << 24);
  }

  static bool is_zero(unsigned char code) { return (code & 0x7f) == 0; }
};

using e4m3 = signed_float8<3, 0x7e>;
using e5m2 = signed_float8<2, 0x7b>;

/// The powers of two from 2^-127 to 2^127, and NaN.
struct e8m0 {
  static constexpr int nan = 0xff;

  /// Ignores the sign, and rounds up or else down.
  template <class Real> static unsigned char encode(Real x, bool saturate = true, bool up = true) {
    const auto from = fields_of(x);
    if (from.is_nan())
      return nan;
    // 2^-127 lies among the denormals of float.
    const bool above = sizeof(Real) == 4 && from.exponent() == -127 ? from.fraction() > 1U << 22
                                                                    : from.fraction() != 0;
    const int code = from.exponent() + 127 + (up && above);
    const bool overflows = !saturate && (up || from.is_infinite());
    return code < 0 ? 0 : code < nan ? code : nan - !overflows;
  }

  static float decode(unsigned char code) {
    return __builtin_bit_cast(float, code == nan ? 0x7fff0000 : code == 0 ? 1 << 22 : code << 23);
  }

  static bool is_zero(unsigned char) { return false; }
};

// What each kind of number is encoded from. An integer is rounded away from zero, which decides
// nothing in the signed formats, since they hold no number that large.
inline float float8_source(float x) { return x; }
inline double float8_source(double x) { return x; }
inline float float8_source(__half x) { return x; }
inline float float8_source(__nv_bfloat16 x) {
  return __builtin_bit_cast(float, unsigned(__nv_bfloat16_raw(x).x) << 16);
}
template <class Integer, detail::only_if<detail::word_integer<Integer>> = 0>
float float8_source(Integer x) {
  return convert_towards<float>(x, x < 0 ? -1 : 1);
}
inline float float8_source(int x) { return float8_source<int>(x); }

/// A decoded value as another type. An integer is truncated and clamped.
template <class To> To float8_result(float x) {
  const unsigned bits = __builtin_bit_cast(unsigned, x);
  if constexpr (detail::same<To, __nv_bfloat16>)
    return __nv_bfloat16_raw{static_cast<unsigned short>(bits >> 16)};
  else if constexpr (detail::same<To, __half>)
    return fields_of(x).is_nan() ? __half(__half_raw{0x7fff}) : __half(x);
  else if constexpr (detail::same<To, double>)
    return bits == 1U << 22 ? double(__FLT_MIN__) / 2 : x;
  else if constexpr (detail::same<To, float>)
    return x;
  else
    return saturate<To>(x);
}

/// The codes of both halves of `pair`, with the first in the low byte.
template <class Format, class Pair, class... Options>
unsigned short encode_pair(Pair pair, Options... options) {
  return Format::encode(float8_source(pair.x), options...) |
         Format::encode(float8_source(pair.y), options...) << 8;
}

template <class Format, class Pair> Pair decode_pair(unsigned short codes) {
  using Part = decltype(Pair::x);
  return {float8_result<Part>(Format::decode(codes & 0xff)),
          float8_result<Part>(Format::decode(codes >> 8))};
}

} // namespace vkcc::cuda
