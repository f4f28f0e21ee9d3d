// The functions of <cuda_fp16.h> and <cuda_bf16.h>. Each expands these macros for its own type.
// Arithmetic is done in float and rounded, which gives the correctly rounded 16-bit result.
#pragma once

#include "../../math.hpp"
#include "float16_types.hpp"

namespace vkcc::cuda {

/// `x` as a T that is rounded towards minus infinity, zero or plus infinity: -1, 0 or 1.
template <class T> T round_towards(float x, int direction) {
  const T nearest = x;
  const int side = direction != 0 ? direction : x < 0 ? 1 : -1;
  if (side > 0 ? !(float(nearest) < x) : !(float(nearest) > x))
    return nearest;
  const unsigned short bits = __builtin_bit_cast(unsigned short, nearest);
  return __builtin_bit_cast(T,
                            (unsigned short)((bits >= 0x8000) == (side < 0) ? bits + 1 : bits - 1));
}

/// Rounding twice in the same direction is the same as rounding once.
template <class T, class Integer, detail::only_if<detail::whole_number<Integer>> = 0>
T round_towards(Integer x, int direction) {
  return round_towards<T>(convert_towards<float>(+x, direction), direction);
}

/// The greater operand if `Sign` is 1, and the lesser if it is -1, where -0 is less than +0. One
/// NaN gives the other operand, unless `NanWins`. A NaN that is returned has CUDA's bits.
template <int Sign, bool NanWins, class T> T extreme(T a, T b) {
  const int x = __builtin_bit_cast(short, a), y = __builtin_bit_cast(short, b);
  constexpr int infinity = __builtin_bit_cast(short, T(__builtin_inff()));
  const bool x_nan = (x & 0x7fff) > infinity, y_nan = (y & 0x7fff) > infinity;
  // As integers, the bits are in the order of the numbers, but for two negative ones.
  const bool x_greater = (x > y) != ((x & y) < 0);
  const int chosen = y_nan || (!x_nan && x_greater == (Sign > 0)) ? x : y;
  return __builtin_bit_cast(T,
                            short((NanWins ? x_nan || y_nan : x_nan && y_nan) ? 0x7fff : chosen));
}

/// Whether a pair's arithmetic goes to the device library, where a GPU does both halves at once.
template <class T>
inline constexpr bool computes_pairs =
#ifdef VKCC_DETAIL_DEVICE
    __builtin_bit_cast(unsigned short, T(1)) == 0x3c00;
#else
    false;
#endif

template <class Pair> unsigned word_of(Pair x) { return __builtin_bit_cast(unsigned, x); }

/// `symbol` is one of + - * /.
template <char symbol, class Pair> Pair on_pairs(Pair a, Pair b, Pair one_by_one) {
  if constexpr (symbol == '/' || !computes_pairs<decltype(a.x)>)
    return one_by_one;
  else
    return __builtin_bit_cast(
        Pair, symbol == '*'
                  ? __vkcc_multiply_halves(word_of(a), word_of(b))
                  : __vkcc_add_halves(word_of(a), word_of(b) ^ (symbol == '-' ? 0x80008000 : 0)));
}

template <class Pair> Pair fma_on_pairs(Pair a, Pair b, Pair c, Pair one_by_one) {
  if constexpr (!computes_pairs<decltype(a.x)>)
    return one_by_one;
  else
    return __builtin_bit_cast(Pair, __vkcc_fma_halves(word_of(a), word_of(b), word_of(c)));
}

template <class Bits, class T> T add_atomically(T *address, T value) {
  auto *place = reinterpret_cast<Bits *>(address);
  for (Bits old = 0;;) {
    const Bits sum = __builtin_bit_cast(Bits, __builtin_bit_cast(T, old) + value);
    if (__atomic_compare_exchange_n(place, &old, sum, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return __builtin_bit_cast(T, old);
  }
}

} // namespace vkcc::cuda

// clang-format off

/// A function of two operands, and the same on pairs.
#define VKCC_CUDA_FLOAT16_BINARY(T, T2, name, name2, result)                                       \
  VKCC_CUDA_FUNCTION T name(T a, T b) { const float x = a, y = b; return result; }                 \
  VKCC_CUDA_FUNCTION T2 name2(T2 a, T2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define VKCC_CUDA_FLOAT16_EXTREME(T, T2, name, suffix, sign, nan_wins)                             \
  VKCC_CUDA_FUNCTION T name##suffix(T a, T b) {                                                    \
    return vkcc::cuda::extreme<sign, nan_wins>(a, b);                                              \
  }                                                                                                \
  VKCC_CUDA_FUNCTION T2 name##2##suffix(T2 a, T2 b) {                                              \
    return {name##suffix(a.x, b.x), name##suffix(a.y, b.y)};                                       \
  }
#define VKCC_CUDA_FLOAT16_UNARY(T, T2, name, name2, result)                                        \
  VKCC_CUDA_FUNCTION T name(T a) { const float x = a; return result; }                             \
  VKCC_CUDA_FUNCTION T2 name2(T2 a) { return {name(a.x), name(a.y)}; }
#define VKCC_CUDA_FLOAT16_MATH(T, T2, name)                                                        \
  VKCC_CUDA_FLOAT16_UNARY(T, T2, h##name, h2##name, __builtin_##name##f(x))
#define VKCC_CUDA_FLOAT16_FMA(T2, suffix)                                                          \
  VKCC_CUDA_FUNCTION T2 __hfma2##suffix(T2 a, T2 b, T2 c) {                                        \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};                         \
  }

#define VKCC_CUDA_FLOAT16_OPERATOR(T, T2, symbol, name)                                            \
  VKCC_CUDA_FUNCTION T __h##name(T a, T b) { return float(a) symbol float(b); }                    \
  VKCC_CUDA_FUNCTION T2 __h##name##2(T2 a, T2 b) {                                                 \
    return vkcc::cuda::on_pairs<*#symbol>(a, b, T2(__h##name(a.x, b.x), __h##name(a.y, b.y)));     \
  }                                                                                                \
  VKCC_CUDA_FLOAT16_BINARY(T, T2, __h##name##_rn, __h##name##2_rn, x symbol y)                     \
  VKCC_CUDA_FLOAT16_BINARY(T, T2, __h##name##_sat, __h##name##2_sat,                               \
                           vkcc::cuda::unit_range(x symbol y))                                     \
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

/// From `Source` with each rounding.
#define VKCC_CUDA_FLOAT16_FROM(T, function, Source)                                                \
  VKCC_CUDA_FUNCTION T function##_rn(Source x) { return x; }                                       \
  VKCC_CUDA_FUNCTION T function##_rd(Source x) { return vkcc::cuda::round_towards<T>(x, -1); }     \
  VKCC_CUDA_FUNCTION T function##_rz(Source x) { return vkcc::cuda::round_towards<T>(x, 0); }      \
  VKCC_CUDA_FUNCTION T function##_ru(Source x) { return vkcc::cuda::round_towards<T>(x, 1); }
#define VKCC_CUDA_FLOAT16_INTEGER(T, name, other, Integer)                                         \
  VKCC_CUDA_FLOAT16_FROM(T, __##other##2##name, Integer)                                           \
  VKCC_CUDA_TO_INTEGER(__##name##2##other, Integer, T, float)

#define VKCC_CUDA_FLOAT16_STEPS(T, one)                                                            \
  VKCC_CUDA_FUNCTION T operator+(T a) { return a; }                                                \
  VKCC_CUDA_FUNCTION T &operator++(T &a) { return a += one; }                                      \
  VKCC_CUDA_FUNCTION T &operator--(T &a) { return a -= one; }                                      \
  VKCC_CUDA_FUNCTION T operator++(T &a, int) { const T old = a; ++a; return old; }                 \
  VKCC_CUDA_FUNCTION T operator--(T &a, int) { const T old = a; --a; return old; }

/// All the functions. `name` is how they spell the type.
#define VKCC_CUDA_FLOAT16_FUNCTIONS(T, T2, name, Library)                                          \
  VKCC_CUDA_FUNCTION T __float2##name(float x) { return x; }                                       \
  VKCC_CUDA_FUNCTION T __double2##name(double x) { return x; }                                     \
  VKCC_CUDA_FUNCTION float __##name##2float(T x) { return x; }                                     \
  VKCC_CUDA_FLOAT16_FROM(T, __float2##name, float)                                                 \
  VKCC_CUDA_FUNCTION signed char __##name##2char_rz(T x) { return x; }                             \
  VKCC_CUDA_FUNCTION unsigned char __##name##2uchar_rz(T x) { return x; }                          \
  VKCC_CUDA_FLOAT16_INTEGER(T, name, short, short)                                                 \
  VKCC_CUDA_FLOAT16_INTEGER(T, name, ushort, unsigned short)                                       \
  VKCC_CUDA_FLOAT16_INTEGER(T, name, int, int)                                                     \
  VKCC_CUDA_FLOAT16_INTEGER(T, name, uint, unsigned)                                               \
  VKCC_CUDA_FLOAT16_INTEGER(T, name, ll, long long)                                                \
  VKCC_CUDA_FLOAT16_INTEGER(T, name, ull, unsigned long long)                                      \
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
  VKCC_CUDA_FLOAT16_UNARY(T, T2, __habs, __habs2, __builtin_fabsf(x))                              \
  VKCC_CUDA_FUNCTION T operator-(T a) { return __hneg(a); }                                        \
  VKCC_CUDA_FUNCTION T2 operator-(T2 a) { return __hneg2(a); }                                     \
  VKCC_CUDA_FLOAT16_STEPS(T, T(1)) VKCC_CUDA_FLOAT16_STEPS(T2, T2(1, 1))                           \
  VKCC_CUDA_FLOAT16_EXTREME(T, T2, __hmax, , 1, false)                                             \
  VKCC_CUDA_FLOAT16_EXTREME(T, T2, __hmin, , -1, false)                                            \
  VKCC_CUDA_FLOAT16_EXTREME(T, T2, __hmax, _nan, 1, true)                                          \
  VKCC_CUDA_FLOAT16_EXTREME(T, T2, __hmin, _nan, -1, true)                                         \
  VKCC_CUDA_FUNCTION T __hfma(T a, T b, T c) {                                                     \
    const auto own = [](T x) { return __builtin_bit_cast(Library, x); };                           \
    return __builtin_bit_cast(T, vkcc::fma(own(a), own(b), own(c)));                               \
  }                                                                                                \
  VKCC_CUDA_FUNCTION T __hfma_sat(T a, T b, T c) {                                                 \
    return vkcc::cuda::unit_range(__hfma(a, b, c));                                                \
  }                                                                                                \
  VKCC_CUDA_FUNCTION T __hfma_relu(T a, T b, T c) { return __hmax_nan(__hfma(a, b, c), T(0)); }    \
  VKCC_CUDA_FUNCTION T2 __hfma2(T2 a, T2 b, T2 c) {                                                \
    return vkcc::cuda::fma_on_pairs(a, b, c, T2(__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)));    \
  }                                                                                                \
  VKCC_CUDA_FLOAT16_FMA(T2, _sat) VKCC_CUDA_FLOAT16_FMA(T2, _relu)                                 \
  VKCC_CUDA_FUNCTION T2 __hcmadd(T2 a, T2 b, T2 c) {                                               \
    return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};    \
  }                                                                                                \
                                                                                                   \
  VKCC_CUDA_FLOAT16_COMPARISON(T, T2, ==, eq) VKCC_CUDA_FLOAT16_COMPARISON(T, T2, !=, ne)          \
  VKCC_CUDA_FLOAT16_COMPARISON(T, T2, <, lt) VKCC_CUDA_FLOAT16_COMPARISON(T, T2, <=, le)           \
  VKCC_CUDA_FLOAT16_COMPARISON(T, T2, >, gt) VKCC_CUDA_FLOAT16_COMPARISON(T, T2, >=, ge)           \
  VKCC_CUDA_FUNCTION bool __hisnan(T a) { return __builtin_isnan(float(a)); }                      \
  VKCC_CUDA_FUNCTION T2 __hisnan2(T2 a) { return {__hisnan(a.x), __hisnan(a.y)}; }                 \
  VKCC_CUDA_FUNCTION int __hisinf(T a) { return __builtin_isinf_sign(float(a)); }                  \
                                                                                                   \
  VKCC_CUDA_FLOAT16_MATH(T, T2, sqrt)                                                              \
  VKCC_CUDA_FLOAT16_UNARY(T, T2, hrsqrt, h2rsqrt, vkcc::rsqrt(x))                                  \
  VKCC_CUDA_FLOAT16_MATH(T, T2, exp) VKCC_CUDA_FLOAT16_MATH(T, T2, exp2)                           \
  VKCC_CUDA_FLOAT16_MATH(T, T2, exp10) VKCC_CUDA_FLOAT16_MATH(T, T2, log)                          \
  VKCC_CUDA_FLOAT16_MATH(T, T2, log2) VKCC_CUDA_FLOAT16_MATH(T, T2, log10)                         \
  VKCC_CUDA_FLOAT16_MATH(T, T2, sin) VKCC_CUDA_FLOAT16_MATH(T, T2, cos)                            \
  VKCC_CUDA_FLOAT16_MATH(T, T2, tanh) VKCC_CUDA_FLOAT16_MATH(T, T2, floor)                         \
  VKCC_CUDA_FLOAT16_MATH(T, T2, ceil) VKCC_CUDA_FLOAT16_MATH(T, T2, trunc)                         \
  VKCC_CUDA_FLOAT16_MATH(T, T2, rint) VKCC_CUDA_FLOAT16_UNARY(T, T2, hrcp, h2rcp, 1 / x)           \
  VKCC_CUDA_FLOAT16_UNARY(T, T2, htanh_approx, h2tanh_approx, __builtin_tanhf(x))                  \
                                                                                                   \
  VKCC_CUDA_FUNCTION T atomicAdd(T *address, T value) {                                            \
    return vkcc::cuda::add_atomically<unsigned short>(address, value);                             \
  }                                                                                                \
  VKCC_CUDA_FUNCTION T2 atomicAdd(T2 *address, T2 value) {                                         \
    return vkcc::cuda::add_atomically<unsigned>(address, value);                                   \
  }

// clang-format on
