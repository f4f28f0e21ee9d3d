// What <cuda_fp16.h> and <cuda_bf16.h> have in common. Each expands these macros for its own type.
// Arithmetic is done in float and rounded, which gives the correctly rounded 16-bit result.
#pragma once

#include "../../detail/half_math.hpp"
#include "../cuda_runtime.h"

namespace vkcc::cuda {

/// `x` as a T that is rounded towards minus infinity, zero or plus infinity: -1, 0 or 1.
template <class T, class From> T round_towards(From x, int direction) {
  const T nearest = x;
  const int side = direction != 0 ? direction : x < 0 ? 1 : -1;
  if (side > 0 ? !(From(float(nearest)) < x) : !(From(float(nearest)) > x))
    return nearest;
  const unsigned short bits = __builtin_bit_cast(unsigned short, nearest);
  return __builtin_bit_cast(T,
                            (unsigned short)((bits >= 0x8000) == (side < 0) ? bits + 1 : bits - 1));
}

template <class T> T add_atomically(T *address, T value) {
  using Bits = decltype([] {
    if constexpr (sizeof(T) == 2)
      return (unsigned short)0;
    else
      return 0U;
  }());
  auto *place = reinterpret_cast<Bits *>(address);
  for (Bits old = 0;;) {
    const Bits seen =
        atomicCAS(place, old, __builtin_bit_cast(Bits, __builtin_bit_cast(T, old) + value));
    if (seen == old)
      return __builtin_bit_cast(T, old);
    old = seen;
  }
}

} // namespace vkcc::cuda

// clang-format off

/// The types: T, its pair T2, and the bits of each.
#define VKCC_CUDA_FLOAT16_TYPES(T, T2, Native)                                                     \
  struct alignas(2) T##_raw { unsigned short x; };                                                 \
  struct alignas(4) T2##_raw { unsigned short x, y; };                                             \
  struct __attribute__((annotate("vkcc.number"))) T {                                              \
    Native __value;                                                                                \
    T() = default;                                                                                 \
    template <vkcc::detail::float16_source From> constexpr T(From x) : __value(Native(x)) {}       \
    template <class From> requires(sizeof(From::__value) == 2)                                     \
    constexpr explicit T(From x) : T(float(x)) {}                                                  \
    constexpr T(const T##_raw &raw) : __value(__builtin_bit_cast(Native, raw.x)) {}                \
    constexpr operator T##_raw() const { return {__builtin_bit_cast(unsigned short, __value)}; }   \
    constexpr operator float() const { return float(__value); }                                    \
    operator float() const volatile { return float(__value); }                                     \
    template <int = 0> void operator=(T other) volatile { __value = other.__value; }               \
  };                                                                                               \
  struct alignas(4) T2 {                                                                           \
    T x, y;                                                                                        \
    T2() = default;                                                                                \
    constexpr T2(T low, T high) : x(low), y(high) {}                                               \
    constexpr T2(const T2##_raw &raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {}                    \
    constexpr operator T2##_raw() const { return __builtin_bit_cast(T2##_raw, *this); }            \
  };

/// A function of two operands, and the same on pairs.
#define VKCC_CUDA_FLOAT16_BINARY(T, T2, name, name2, result)                                       \
  VKCC_CUDA_FUNCTION T name(T a, T b) { const float x = a, y = b; return result; }                 \
  VKCC_CUDA_FUNCTION T2 name2(T2 a, T2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define VKCC_CUDA_FLOAT16_UNARY(T, T2, name, name2, result)                                        \
  VKCC_CUDA_FUNCTION T name(T a) { const float x = a; return result; }                             \
  VKCC_CUDA_FUNCTION T2 name2(T2 a) { return {name(a.x), name(a.y)}; }
#define VKCC_CUDA_FLOAT16_MATH(T, T2, name) VKCC_CUDA_FLOAT16_UNARY(T, T2, h##name, h2##name, name##f(x))
#define VKCC_CUDA_FLOAT16_FMA(T2, suffix)                                                          \
  VKCC_CUDA_FUNCTION T2 __hfma2##suffix(T2 a, T2 b, T2 c) {                                        \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};                         \
  }

/// With a number of another type, the operation is that of float, through the conversion.
#define VKCC_CUDA_FLOAT16_OPERATOR(T, T2, symbol, name)                                            \
  VKCC_CUDA_FLOAT16_BINARY(T, T2, __h##name, __h##name##2, x symbol y)                             \
  VKCC_CUDA_FLOAT16_BINARY(T, T2, __h##name##_rn, __h##name##2_rn, x symbol y)                     \
  VKCC_CUDA_FLOAT16_BINARY(T, T2, __h##name##_sat, __h##name##2_sat, __saturatef(x symbol y))      \
  template <class A, class B> requires(__is_same(A, T) && __is_same(B, T))                         \
  constexpr T operator symbol(A a, B b) { return float(a) symbol float(b); }                       \
  VKCC_CUDA_FUNCTION T2 operator symbol(T2 a, T2 b) { return __h##name##2(a, b); }                 \
  VKCC_CUDA_FUNCTION T &operator symbol##=(T &a, T b) { return a = a symbol b; }                   \
  VKCC_CUDA_FUNCTION T2 &operator symbol##=(T2 &a, T2 b) { return a = a symbol b; }

#define VKCC_CUDA_FLOAT16_TEST(T, T2, name, holds)                                                 \
  VKCC_CUDA_FUNCTION bool __h##name(T a, T b) { const float x = a, y = b; return holds; }          \
  VKCC_CUDA_FUNCTION bool __hb##name##2(T2 a, T2 b) {                                              \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                             \
  }                                                                                                \
  VKCC_CUDA_FUNCTION T2 __h##name##2(T2 a, T2 b) {                                                 \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                                             \
  }                                                                                                \
  VKCC_CUDA_FUNCTION unsigned __h##name##2_mask(T2 a, T2 b) {                                      \
    return (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000U : 0);          \
  }
#define VKCC_CUDA_FLOAT16_COMPARISON(T, T2, symbol, name)                                          \
  VKCC_CUDA_FLOAT16_TEST(T, T2, name, x symbol y && !__builtin_isunordered(x, y))                  \
  VKCC_CUDA_FLOAT16_TEST(T, T2, name##u, x symbol y || __builtin_isunordered(x, y))                \
  VKCC_CUDA_FUNCTION bool operator symbol(T2 a, T2 b) {                                            \
    return float(a.x) symbol float(b.x) && float(a.y) symbol float(b.y);                           \
  }

/// From `Source` with each rounding, by way of the exact type `Wide`.
#define VKCC_CUDA_FLOAT16_FROM(T, function, Source, Wide)                                          \
  VKCC_CUDA_FUNCTION T function##_rn(Source x) { return x; }                                       \
  VKCC_CUDA_FUNCTION T function##_rd(Source x) { return vkcc::cuda::round_towards<T>(Wide(x), -1); } \
  VKCC_CUDA_FUNCTION T function##_rz(Source x) { return vkcc::cuda::round_towards<T>(Wide(x), 0); } \
  VKCC_CUDA_FUNCTION T function##_ru(Source x) { return vkcc::cuda::round_towards<T>(Wide(x), 1); }
#define VKCC_CUDA_FLOAT16_INTEGER(T, name, other, Integer, Wide)                                   \
  VKCC_CUDA_FLOAT16_FROM(T, __##other##2##name, Integer, Wide)                                     \
  VKCC_CUDA_TO_INTEGER(__##name##2##other, Integer, T, float)

/// All the functions. `name` is how they spell the type.
#define VKCC_CUDA_FLOAT16_FUNCTIONS(T, T2, name, Library)                                          \
  VKCC_CUDA_FUNCTION T __float2##name(float x) { return x; }                                       \
  VKCC_CUDA_FUNCTION T __double2##name(double x) { return x; }                                     \
  VKCC_CUDA_FUNCTION float __##name##2float(T x) { return x; }                                     \
  VKCC_CUDA_FLOAT16_FROM(T, __float2##name, float, float)                                          \
  VKCC_CUDA_FLOAT16_INTEGER(T, name, short, short, float)                                          \
  VKCC_CUDA_FLOAT16_INTEGER(T, name, ushort, unsigned short, float)                                \
  VKCC_CUDA_FLOAT16_INTEGER(T, name, int, int, double)                                             \
  VKCC_CUDA_FLOAT16_INTEGER(T, name, uint, unsigned, double)                                       \
  VKCC_CUDA_TO_INTEGER(__##name##2ll, long long, T, float)                                         \
  VKCC_CUDA_TO_INTEGER(__##name##2ull, unsigned long long, T, float)                               \
  VKCC_CUDA_FUNCTION T __ll2##name##_rn(long long x) { return x; }                                 \
  VKCC_CUDA_FUNCTION T __ull2##name##_rn(unsigned long long x) { return x; }                       \
  VKCC_CUDA_FUNCTION short __##name##_as_short(T x) { return __builtin_bit_cast(short, x); }       \
  VKCC_CUDA_FUNCTION unsigned short __##name##_as_ushort(T x) { return __##name##_as_short(x); }   \
  VKCC_CUDA_FUNCTION T __short_as_##name(short x) { return __builtin_bit_cast(T, x); }             \
  VKCC_CUDA_FUNCTION T __ushort_as_##name(unsigned short x) { return __builtin_bit_cast(T, x); }   \
                                                                                                   \
  VKCC_CUDA_FUNCTION T2 make_##name##2(T low, T high) { return {low, high}; }                      \
  VKCC_CUDA_FUNCTION T2 __halves2##name##2(T low, T high) { return {low, high}; }                  \
  VKCC_CUDA_FUNCTION T2 __##name##2##name##2(T x) { return {x, x}; }                               \
  VKCC_CUDA_FUNCTION T2 __float2##name##2_rn(float x) { return {x, x}; }                           \
  VKCC_CUDA_FUNCTION T2 __floats2##name##2_rn(float low, float high) { return {low, high}; }       \
  VKCC_CUDA_FUNCTION T2 __float22##name##2_rn(float2 a) { return {a.x, a.y}; }                     \
  VKCC_CUDA_FUNCTION float2 __##name##22float2(T2 a) { return {a.x, a.y}; }                        \
  VKCC_CUDA_FUNCTION T __low2##name(T2 a) { return a.x; }                                          \
  VKCC_CUDA_FUNCTION T __high2##name(T2 a) { return a.y; }                                         \
  VKCC_CUDA_FUNCTION float __low2float(T2 a) { return a.x; }                                       \
  VKCC_CUDA_FUNCTION float __high2float(T2 a) { return a.y; }                                      \
  VKCC_CUDA_FUNCTION T2 __low2##name##2(T2 a) { return {a.x, a.x}; }                               \
  VKCC_CUDA_FUNCTION T2 __high2##name##2(T2 a) { return {a.y, a.y}; }                              \
  VKCC_CUDA_FUNCTION T2 __lows2##name##2(T2 a, T2 b) { return {a.x, b.x}; }                        \
  VKCC_CUDA_FUNCTION T2 __highs2##name##2(T2 a, T2 b) { return {a.y, b.y}; }                       \
  VKCC_CUDA_FUNCTION T2 __lowhigh2highlow(T2 a) { return {a.y, a.x}; }                             \
                                                                                                   \
  VKCC_CUDA_FLOAT16_OPERATOR(T, T2, +, add)                                                        \
  VKCC_CUDA_FLOAT16_OPERATOR(T, T2, -, sub)                                                        \
  VKCC_CUDA_FLOAT16_OPERATOR(T, T2, *, mul)                                                        \
  VKCC_CUDA_FLOAT16_OPERATOR(T, T2, /, div)                                                        \
  VKCC_CUDA_FUNCTION T2 __h2div(T2 a, T2 b) { return a / b; }                                      \
  VKCC_CUDA_FLOAT16_UNARY(T, T2, __hneg, __hneg2, -x)                                              \
  VKCC_CUDA_FLOAT16_UNARY(T, T2, __habs, __habs2, fabsf(x))                                        \
  VKCC_CUDA_FUNCTION T operator-(T a) { return __hneg(a); }                                        \
  VKCC_CUDA_FUNCTION T2 operator-(T2 a) { return __hneg2(a); }                                     \
  VKCC_CUDA_FUNCTION T operator+(T a) { return a; }                                                \
  VKCC_CUDA_FUNCTION T &operator++(T &a) { return a += 1; }                                        \
  VKCC_CUDA_FUNCTION T &operator--(T &a) { return a -= 1; }                                        \
  VKCC_CUDA_FUNCTION T operator++(T &a, int) { const T old = a; ++a; return old; }                 \
  VKCC_CUDA_FUNCTION T operator--(T &a, int) { const T old = a; --a; return old; }                 \
  VKCC_CUDA_FLOAT16_BINARY(T, T2, __hmax, __hmax2, fmaxf(x, y))                                    \
  VKCC_CUDA_FLOAT16_BINARY(T, T2, __hmin, __hmin2, fminf(x, y))                                    \
  VKCC_CUDA_FLOAT16_BINARY(T, T2, __hmax_nan, __hmax2_nan, __builtin_elementwise_maximum(x, y))    \
  VKCC_CUDA_FLOAT16_BINARY(T, T2, __hmin_nan, __hmin2_nan, __builtin_elementwise_minimum(x, y))    \
  VKCC_CUDA_FUNCTION T __hfma(T a, T b, T c) {                                                     \
    const auto own = [](T x) { return __builtin_bit_cast(Library, x); };                           \
    return __builtin_bit_cast(T, vkcc::fma(own(a), own(b), own(c)));                               \
  }                                                                                                \
  VKCC_CUDA_FUNCTION T __hfma_sat(T a, T b, T c) { return __saturatef(__hfma(a, b, c)); }          \
  VKCC_CUDA_FUNCTION T __hfma_relu(T a, T b, T c) { return __hmax_nan(__hfma(a, b, c), T(0)); }    \
  VKCC_CUDA_FLOAT16_FMA(T2, ) VKCC_CUDA_FLOAT16_FMA(T2, _sat)                                      \
  VKCC_CUDA_FLOAT16_FMA(T2, _relu)                                                                 \
                                                                                                   \
  VKCC_CUDA_FLOAT16_COMPARISON(T, T2, ==, eq) VKCC_CUDA_FLOAT16_COMPARISON(T, T2, !=, ne)          \
  VKCC_CUDA_FLOAT16_COMPARISON(T, T2, <, lt) VKCC_CUDA_FLOAT16_COMPARISON(T, T2, <=, le)           \
  VKCC_CUDA_FLOAT16_COMPARISON(T, T2, >, gt) VKCC_CUDA_FLOAT16_COMPARISON(T, T2, >=, ge)           \
  VKCC_CUDA_FUNCTION bool __hisnan(T a) { return __builtin_isnan(float(a)); }                      \
  VKCC_CUDA_FUNCTION T2 __hisnan2(T2 a) { return {__hisnan(a.x), __hisnan(a.y)}; }                 \
  VKCC_CUDA_FUNCTION int __hisinf(T a) { return __builtin_isinf_sign(float(a)); }                  \
                                                                                                   \
  VKCC_CUDA_FLOAT16_MATH(T, T2, sqrt) VKCC_CUDA_FLOAT16_MATH(T, T2, rsqrt)                         \
  VKCC_CUDA_FLOAT16_MATH(T, T2, exp) VKCC_CUDA_FLOAT16_MATH(T, T2, exp2)                           \
  VKCC_CUDA_FLOAT16_MATH(T, T2, exp10) VKCC_CUDA_FLOAT16_MATH(T, T2, log)                          \
  VKCC_CUDA_FLOAT16_MATH(T, T2, log2) VKCC_CUDA_FLOAT16_MATH(T, T2, log10)                         \
  VKCC_CUDA_FLOAT16_MATH(T, T2, sin) VKCC_CUDA_FLOAT16_MATH(T, T2, cos)                            \
  VKCC_CUDA_FLOAT16_MATH(T, T2, tanh) VKCC_CUDA_FLOAT16_MATH(T, T2, floor)                         \
  VKCC_CUDA_FLOAT16_MATH(T, T2, ceil) VKCC_CUDA_FLOAT16_MATH(T, T2, trunc)                         \
  VKCC_CUDA_FLOAT16_MATH(T, T2, rint) VKCC_CUDA_FLOAT16_UNARY(T, T2, hrcp, h2rcp, 1 / x)           \
                                                                                                   \
  VKCC_CUDA_FUNCTION T atomicAdd(T *address, T value) {                                            \
    return vkcc::cuda::add_atomically(address, value);                                             \
  }                                                                                                \
  VKCC_CUDA_FUNCTION T2 atomicAdd(T2 *address, T2 value) {                                         \
    return vkcc::cuda::add_atomically(address, value);                                             \
  }

// clang-format on
