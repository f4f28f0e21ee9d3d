// The 16-bit floating-point types. They have the same layout and results on the host, whose
// compiler need not know them. Part of <vkcc/kernel.hpp>.
#pragma once

#include "builtins.hpp"
#include "traits.hpp"

namespace vkcc::detail {

/// How a format with `Fraction` stored bits is held: as the compiler's own type, or else as bits.
template <int Fraction> struct float16_format;

#ifdef VKCC_DETAIL_DEVICE
template <class Native> struct native_format {
  using type = Native;
  template <class T> static constexpr type encode(T x) { return static_cast<type>(x); }
  static constexpr float decode(type x) { return static_cast<float>(x); }
};
template <> struct float16_format<10> : native_format<_Float16> {};
template <> struct float16_format<7> : native_format<__bf16> {};
#else
template <int Fraction> struct float16_format {
  using type = unsigned short;
  using wide = unsigned long long;
  static constexpr int bias = (1 << (14 - Fraction)) - 1;
  static constexpr unsigned infinity = 0x7fff >> Fraction << Fraction;

  /// Of a 64-bit integer: a double that rounds to 16 bits as the integer does.
  template <class T> static constexpr double widen(T x) {
    if constexpr (word_integer<T> && sizeof(T) == 8)
      if (x / (T(1) << 53) != 0 && (x & 0x7ff) != 0)
        x = (x & ~T(0x7ff)) | 0x800;
    return static_cast<double>(x);
  }

  template <class T> static constexpr type encode(T x) {
    const wide bits = __builtin_bit_cast(wide, widen(x));
    const wide sign = bits >> 63 << 15, fraction = bits << 12 >> 12;
    const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023 + bias;
    if (exponent > 2 * bias) {
      const bool nan = exponent == 1024 + bias && fraction != 0;
      return static_cast<type>(sign | infinity | wide(nan) << (Fraction - 1));
    }
    const int dropped = 52 - Fraction + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 53)
      return static_cast<type>(sign);
    const wide digits = fraction | 1ULL << 52;
    const wide rounded =
        (digits + (1ULL << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    // The leading digit adds one to the exponent, and so does a carry out of the fraction.
    return static_cast<type>(sign |
                             (rounded + (wide(exponent < 1 ? 0 : exponent - 1) << Fraction)));
  }

  static constexpr float decode(type x) {
    const unsigned magnitude = x & 0x7fffU, aligned = magnitude << (23 - Fraction);
    const float value = magnitude >= infinity
                            ? __builtin_bit_cast(float, aligned | 0x7f800000U)
                            : __builtin_bit_cast(float, aligned) *
                                  __builtin_bit_cast(float, unsigned(254 - bias) << 23);
    return x == magnitude ? value : -value;
  }
};
#endif

template <class T, class = float> inline constexpr bool float16_source = false;
template <class T>
inline constexpr bool float16_source<T, decltype(static_cast<float>(T()))> = !__is_class(T);

/// Operands whose result has the 16-bit type F. With a float or a double, it has that type.
template <class F, class A, class B>
inline constexpr bool float16_operands =
    (same<A, F> && (same<B, F> || whole_number<B>)) || (whole_number<A> && same<B, F>);

} // namespace vkcc::detail

namespace vkcc {

// NOLINTBEGIN(bugprone-macro-parentheses): `op` is an operator.
#define VKCC_DETAIL_OPERATOR(op)                                                                   \
  template <class A, class B, detail::only_if<detail::float16_operands<basic_float16, A, B>> = 0>  \
  friend constexpr basic_float16 operator op(A a, B b) {                                           \
    return float(basic_float16(a)) op float(basic_float16(b));                                     \
  }                                                                                                \
  template <class T> constexpr basic_float16 &operator op## = (T other) {                          \
    return *this = basic_float16(*this op other);                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// Converts from any number and to float. Every operation is rounded once, to nearest even.
template <int Fraction> struct VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.number")) basic_float16 {
  using format = detail::float16_format<Fraction>;
  typename format::type stored;

  basic_float16() = default;
  template <class T, detail::only_if<detail::float16_source<T>> = 0>
  constexpr basic_float16(T x) : stored(format::encode(x)) {}
  template <int Other>
  constexpr explicit basic_float16(basic_float16<Other> x) : basic_float16(float(x)) {}
  constexpr operator float() const { return format::decode(stored); }

  static constexpr basic_float16 from_bits(unsigned short bits) {
    return __builtin_bit_cast(basic_float16, bits);
  }
  constexpr unsigned short bits() const { return __builtin_bit_cast(unsigned short, stored); }

  VKCC_DETAIL_OPERATOR(+)
  VKCC_DETAIL_OPERATOR(-)
  VKCC_DETAIL_OPERATOR(*)
  VKCC_DETAIL_OPERATOR(/)

  constexpr basic_float16 operator+() const { return *this; }
  constexpr basic_float16 operator-() const { return from_bits(bits() ^ 0x8000); }
  constexpr basic_float16 &operator++() { return *this += 1; }
  constexpr basic_float16 &operator--() { return *this -= 1; }
  constexpr basic_float16 operator++(int) { return replace(*this + 1); }
  constexpr basic_float16 operator--(int) { return replace(*this - 1); }

private:
  constexpr basic_float16 replace(basic_float16 next) {
    const basic_float16 old = *this;
    *this = next;
    return old;
  }
};

#undef VKCC_DETAIL_OPERATOR

/// IEEE binary16.
using half = basic_float16<10>;
/// The upper half of a float.
using bfloat16 = basic_float16<7>;

} // namespace vkcc
