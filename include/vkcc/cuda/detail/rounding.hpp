// How CUDA rounds and clamps when it converts. The host's compiler reads this too.
#pragma once

#include "../../detail/builtins.hpp"
#include "../../detail/traits.hpp"
#include "../host_defines.h"

namespace vkcc::cuda {

/// Truncates as CUDA does: a value out of range gives the nearest limit, and NaN gives 0 if both
/// types have 32 bits or fewer, and otherwise only the top bit.
template <class Integer, class Real> constexpr Integer saturate(Real x) {
#ifdef VKCC_DETAIL_DEVICE
  // The compiler gives a cast this meaning, but for the small types.
  if (sizeof(Integer) >= 4 && !__builtin_is_constant_evaluated())
    return Integer(x);
#endif
  constexpr auto top = Integer(1ULL << (8 * sizeof(Integer) - 1));
  constexpr Integer low = detail::is_unsigned<Integer> ? 0 : top, high = ~low;
  constexpr Integer nan = sizeof(Integer) > 4 || sizeof(Real) > 4 ? top : 0;
  return x >= Real(high) ? high : x > Real(low) ? Integer(x) : x == x ? low : nan;
}

/// The absolute value of a 32- or 64-bit integer, in a type that always holds it.
template <class Integer> constexpr auto magnitude_of(Integer x) {
  if constexpr (sizeof(Integer) == 4)
    return x < 0 ? 0U - x : 0U + x;
  else
    return x < 0 ? 0ULL - x : 0ULL + x;
}

/// What the last digit of a Real near `x` is worth, or 1 if that is more.
template <class Real, class Integer> constexpr Integer last_digit(Integer x) {
  constexpr int width = 8 * sizeof(Integer), digits = sizeof(Real) == 4 ? 24 : 53;
  const auto magnitude = magnitude_of(x) | 1;
  const int extra =
      width - (width == 32 ? __builtin_clz(unsigned(magnitude)) : __builtin_clzll(magnitude)) -
      digits;
  return Integer(1) << (extra > 0 ? extra : 0);
}

/// `x` as a float or double, rounded down, towards zero or up as `direction` is -1, 0 or 1.
template <class Real, class Integer> Real convert_towards(Integer x, int direction) {
  const auto magnitude = magnitude_of(x), unit = last_digit<Real>(magnitude),
             kept = magnitude & -unit;
  const bool away = kept != magnitude && direction == (x < 0 ? -1 : 1);
  const Real rounded = Real(kept) + Real(away ? unit : 0);
  return x < 0 ? -rounded : rounded;
}

inline float nearest_whole(float x) { return __builtin_rintf(x); }
inline double nearest_whole(double x) { return __builtin_rint(x); }
inline float whole_above(float x) { return __builtin_ceilf(x); }
inline double whole_above(double x) { return __builtin_ceil(x); }
inline float whole_below(float x) { return __builtin_floorf(x); }
inline double whole_below(double x) { return __builtin_floor(x); }

/// Clamps to the range from 0 to 1. NaN gives 0.
inline float unit_range(float x) { return x > 0 ? __builtin_fminf(x, 1) : 0; }

} // namespace vkcc::cuda

/// Defines `name` with each of the four suffixes for rounding.
#define VKCC_CUDA_TO_INTEGER(name, Integer, From, Real)                                            \
  VKCC_CUDA_FUNCTION Integer name##_rz(From x) { return vkcc::cuda::saturate<Integer>(Real(x)); }  \
  VKCC_CUDA_FUNCTION Integer name##_rn(From x) {                                                   \
    return vkcc::cuda::saturate<Integer>(vkcc::cuda::nearest_whole(Real(x)));                      \
  }                                                                                                \
  VKCC_CUDA_FUNCTION Integer name##_ru(From x) {                                                   \
    return vkcc::cuda::saturate<Integer>(vkcc::cuda::whole_above(Real(x)));                        \
  }                                                                                                \
  VKCC_CUDA_FUNCTION Integer name##_rd(From x) {                                                   \
    return vkcc::cuda::saturate<Integer>(vkcc::cuda::whole_below(Real(x)));                        \
  }
