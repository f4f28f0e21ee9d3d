// The types of <cuda_fp16.h> and <cuda_bf16.h>, and the operators that both scalars share.
#pragma once

#include "../../detail/half.hpp"
#include "../cuda_runtime.h"
#include "rounding.hpp"

namespace vkcc::cuda {

/// The member `__x`, which libcu++ reads and writes as an integer. To the compiler it is a number.
template <class Number> struct VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.number")) float16_bits {
  Number number;

  constexpr operator unsigned short() const { return __builtin_bit_cast(unsigned short, number); }
  constexpr float16_bits &operator=(unsigned short bits) {
    number = __builtin_bit_cast(Number, bits);
    return *this;
  }
};

template <class T, class = int> inline constexpr bool float16 = false;
template <class T>
inline constexpr bool float16<T, detail::only_if<sizeof(T::__x.number) == 2>> = true;

template <class T>
using if_clamped = detail::only_if<detail::whole_number<T> && !detail::same<T, bool>>;

/// At least one operand has 16 bits, and the other is a number too.
template <class A, class B>
using if_float16_and_number =
    detail::only_if<(float16<A> && (float16<B> || detail::float16_source<B>)) ||
                    (detail::float16_source<A> && float16<B>)>;

template <class T> constexpr auto widened(const T &x) {
  if constexpr (float16<T>)
    return float(x);
  else
    return x;
}

} // namespace vkcc::cuda

// clang-format off

/// T, its pair T2, and the bits of each. A conversion to an integer truncates and clamps.
#define VKCC_CUDA_FLOAT16_TYPES(T, T2, Format)                                                     \
  struct alignas(2) T##_raw { unsigned short x; };                                                 \
  struct alignas(4) T2##_raw { unsigned short x, y; };                                             \
  struct VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.number")) T {                                        \
    vkcc::cuda::float16_bits<Format::type> __x;                                                    \
    T() = default;                                                                                 \
    template <class From, vkcc::detail::only_if<vkcc::detail::float16_source<From>> = 0>           \
    constexpr T(From x) : __x{Format::encode(x)} {}                                                \
    template <class From, vkcc::detail::only_if<vkcc::cuda::float16<From>> = 0, int = 0>           \
    constexpr explicit T(From x) : T(float(x)) {}                                                  \
    constexpr T(const T##_raw &raw) : __x{__builtin_bit_cast(Format::type, raw.x)} {}              \
    constexpr operator T##_raw() const { return {__x}; }                                           \
    operator T##_raw() const volatile {                                                            \
      return __builtin_bit_cast(T##_raw, Format::type(__x.number));                                \
    }                                                                                              \
    constexpr operator float() const { return Format::decode(__x.number); }                        \
    operator float() const volatile { return Format::decode(__x.number); }                         \
    template <class To, vkcc::cuda::if_clamped<To> = 0> constexpr operator To() const {            \
      return vkcc::cuda::saturate<To>(Format::decode(__x.number));                                 \
    }                                                                                              \
    template <int = 0> void operator=(T other) volatile { __x.number = other.__x.number; }         \
  };                                                                                               \
  struct alignas(4) T2 {                                                                           \
    T x, y;                                                                                        \
    T2() = default;                                                                                \
    constexpr T2(T low, T high) : x(low), y(high) {}                                               \
    constexpr T2(const T2##_raw &raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {}                    \
    constexpr operator T2##_raw() const { return __builtin_bit_cast(T2##_raw, *this); }            \
  };

// The conversions to integers make the built-in operators ambiguous, so these stand in for them. A
// 16-bit operand counts as a float, but arithmetic on two of one type is rounded to that type.
#define VKCC_CUDA_FLOAT16_RELATION(symbol)                                                         \
  template <class A, class B, vkcc::cuda::if_float16_and_number<A, B> = 0>                         \
  constexpr bool operator symbol(const A &a, const B &b) {                                         \
    return vkcc::cuda::widened(a) symbol vkcc::cuda::widened(b);                                   \
  }
#define VKCC_CUDA_FLOAT16_ARITHMETIC(symbol)                                                       \
  template <class A, class B, vkcc::cuda::if_float16_and_number<A, B> = 0>                         \
  constexpr auto operator symbol(const A &a, const B &b) {                                         \
    const auto result = vkcc::cuda::widened(a) symbol vkcc::cuda::widened(b);                      \
    if constexpr (__is_same(vkcc::detail::plain<A>, vkcc::detail::plain<B>))                       \
      return vkcc::detail::plain<A>(result);                                                       \
    else                                                                                           \
      return result;                                                                               \
  }                                                                                                \
  template <class A, class B,                                                                      \
            vkcc::detail::only_if<vkcc::detail::float16_source<A> && vkcc::cuda::float16<B>> = 0>  \
  constexpr A &operator symbol##=(A &a, const B &b) { a = a symbol float(b); return a; }

VKCC_CUDA_FLOAT16_RELATION(==) VKCC_CUDA_FLOAT16_RELATION(!=)
VKCC_CUDA_FLOAT16_RELATION(<) VKCC_CUDA_FLOAT16_RELATION(<=)
VKCC_CUDA_FLOAT16_RELATION(>) VKCC_CUDA_FLOAT16_RELATION(>=)
VKCC_CUDA_FLOAT16_ARITHMETIC(+) VKCC_CUDA_FLOAT16_ARITHMETIC(-)
VKCC_CUDA_FLOAT16_ARITHMETIC(*) VKCC_CUDA_FLOAT16_ARITHMETIC(/)

    // clang-format on
