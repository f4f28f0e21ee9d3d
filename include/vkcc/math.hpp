// Math functions that <cmath> lacks. They work in host code too. docs/precision.md has their
// accuracy.
#pragma once

#include "detail/half_math.hpp"
#include "detail/real_math.hpp"

namespace vkcc {

/// Those of real_math.hpp for half and bfloat16, computed in float.
template <int F> basic_float16<F> rsqrt(basic_float16<F> x) { return rsqrt(float(x)); }
template <int F> basic_float16<F> rcbrt(basic_float16<F> x) { return rcbrt(float(x)); }
template <int F> basic_float16<F> exp10(basic_float16<F> x) { return exp10(float(x)); }
template <int F> basic_float16<F> sinpi(basic_float16<F> x) { return sinpi(float(x)); }
template <int F> basic_float16<F> cospi(basic_float16<F> x) { return cospi(float(x)); }
template <int F> basic_float16<F> tanpi(basic_float16<F> x) { return tanpi(float(x)); }
template <int F> basic_float16<F> erfinv(basic_float16<F> x) { return erfinv(float(x)); }
template <int F> void sincos(basic_float16<F> x, basic_float16<F> *sine, basic_float16<F> *cosine) {
  float wide;
  *sine = sincos(float(x), &wide);
  *cosine = wide;
}

} // namespace vkcc
