// What the floating-point instructions of PTX/Instructions.def need.
#pragma once

#include "PtxIntegers.h"

#include <vkcc/cuda/cuda_bf16.h>
#include <vkcc/cuda/cuda_fp16.h>
#include <vkcc/cuda/cuda_fp8.h>

#pragma clang attribute push([[gnu::always_inline]], apply_to = function)
namespace vkcc::ptx {

template <class T> constexpr bool IsFloat = !std::is_integral_v<T>;
template <class T> constexpr Unsigned<Width<T>> SignBit = Unsigned<Width<T>>(1) << (Width<T> - 1);
template <class T>
constexpr auto Infinity = __builtin_bit_cast(Unsigned<Width<T>>, T(__builtin_inff()));

template <class T> T fromBits(Unsigned<Width<T>> Bits) { return __builtin_bit_cast(T, Bits); }
template <class T> Unsigned<Width<T>> magnitude(T X) { return bitsOf(X) & ~SignBit<T>; }
template <class T> bool signOf(T X) { return bitsOf(X) & SignBit<T>; }
template <class T> T withSign(T X, bool Negative) {
  return fromBits<T>(magnitude(X) | (Negative ? SignBit<T> : 0));
}
template <class T> bool isNaN(T X) { return magnitude(X) > Infinity<T>; }
template <class T> bool isDenormal(T X) {
  return (bitsOf(X) & Infinity<T>) == 0 && magnitude(X) != 0;
}
template <class T> T flushed(T X) {
  return bitsOf(X) & Infinity<T> ? X : fromBits<T>(bitsOf(X) & SignBit<T>);
}

inline bool isDirected(unsigned M) { return (M & Round) > Rn; }
/// As the functions in <cuda_runtime.h> take it.
inline int direction(unsigned M) { return (M & Round) == Rm ? -1 : (M & Round) == Rp; }

/// Applied to each operand.
template <class T> T prepared(T X, unsigned M) {
  if constexpr (IsFloat<T>)
    if (M & Ftz || (M & FtzSingle && sizeof(T) == 4))
      return flushed(X);
  return X;
}

/// Applied to each result.
template <class T> T finished(T X, unsigned M) {
  if constexpr (IsFloat<T>) {
    X = prepared(X, M);
    if (M & Sat)
      return signOf(X) || isNaN(X) ? T(0) : bitsOf(X) > bitsOf(T(1)) ? T(1) : X;
    if (M & Finite && magnitude(X) == Infinity<T>)
      X = fromBits<T>(bitsOf(X) - 1);
    return M & Relu && signOf(X) && !isNaN(X) ? T(0) : X;
  } else {
    return M & Relu && X < T(0) ? T(0) : X;
  }
}

/// -0 is less than +0. One NaN gives the other operand, unless the modifier says otherwise.
template <class T> T extreme(T A, T B, bool Greatest, unsigned M) {
  const bool Differ = signOf(A) != signOf(B);
  if (M & Abs)
    A = withSign(A, false), B = withSign(B, false);
  if (M & NaN ? isNaN(A) || isNaN(B) : isNaN(A) && isNaN(B))
    return fromBits<T>(SignBit<T> - 1);
  const bool Above = signOf(A) != signOf(B) ? signOf(B) : (bitsOf(A) > bitsOf(B)) != signOf(A);
  const T Chosen = isNaN(B) || (!isNaN(A) && Above == Greatest) ? A : B;
  return M & XorSign ? withSign(Chosen, Differ) : Chosen;
}

template <class T> bool holds(T A, T B, unsigned M) {
  const auto X = cuda::widened(A), Y = cuda::widened(B);
  const auto Ordered = [&](unsigned Outcomes) {
    return Outcomes == Less                ? X < Y
           : Outcomes == Equal             ? X == Y
           : Outcomes == Greater           ? X > Y
           : Outcomes == (Less | Equal)    ? X <= Y
           : Outcomes == (Greater | Equal) ? X >= Y
           : Outcomes == (Less | Greater)  ? bool((X < Y) | (X > Y))
                                           : bool((X <= Y) | (X > Y));
  };
  return M & Unordered ? !Ordered(~M & Compare) : Ordered(M & Compare);
}

inline bool joined(bool A, bool B, unsigned M) {
  return (M & Logic) == And ? A & B : (M & Logic) == Or ? A | B : M & Logic ? A ^ B : A;
}

template <class T> T roundedToWhole(T X, unsigned M) {
  return (M & Whole) == Rni   ? ::rint(X)
         : (M & Whole) == Rzi ? ::trunc(X)
         : (M & Whole) == Rmi ? ::floor(X)
         : (M & Whole) == Rpi ? ::ceil(X)
                              : X;
}

template <class T, class S> T convert(S A, unsigned M) {
  if constexpr (!IsFloat<S> && !IsFloat<T>) {
    return M & Sat ? clampTo<T>(A) : T(A);
  } else if constexpr (!IsFloat<S>) {
    if constexpr (sizeof(T) == 2)
      return isDirected(M) ? cuda::round_towards<T>(A, direction(M)) : T(A);
    else
      return isDirected(M) ? cuda::convert_towards<T>(+A, direction(M)) : T(A);
  } else {
    const auto X = roundedToWhole(cuda::widened(A), M);
    if constexpr (!IsFloat<T>) {
      return cuda::saturate<T>(X);
    } else if constexpr (sizeof(T) >= sizeof(X)) {
      return X;
    } else {
      if (!isDirected(M))
        return T(X);
      // Rounding twice in one direction is the same as rounding once.
      float Single = X;
      if constexpr (sizeof(X) == 8)
        Single = cuda::narrow_towards(X, direction(M));
      if constexpr (sizeof(T) == 2)
        return cuda::round_towards<T>(Single, direction(M));
      else
        return Single;
    }
  }
}

template <class T> unsigned convertPair(float High, float Low, unsigned M) {
  return bitsOf(finished(convert<T>(High, M), M)) << 16 | bitsOf(finished(convert<T>(Low, M), M));
}

inline unsigned toFloat8(float X, __nv_fp8_interpretation_t Format, unsigned M) {
  return __nv_cvt_float_to_fp8(finished(X, M & Relu), __NV_SATFINITE, Format);
}

/// Keeps ten bits of the fraction, after adding `Bias` to the rest.
inline float toTensorFloat(float X, unsigned Bias) {
  return fromBits<float>((isNaN(X) ? 0x7fffffff : bitsOf(X) + Bias) & ~0x1fffU);
}

} // namespace vkcc::ptx
#pragma clang attribute pop
