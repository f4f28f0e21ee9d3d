// <math.h> and CUDA's additions to it, at a tenth of the cost of <cmath>, which may follow.
#pragma once

#include "../../detail/real_math.hpp"
#include "c_library.hpp"
#include "rounding.hpp"

#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#define HUGE_VAL (__builtin_huge_val())
#define HUGE_VALF (__builtin_huge_valf())
#define MAXFLOAT FLT_MAX
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

namespace vkcc::cuda {

/// The type in which <cmath> takes an argument. A class counts as the number that it converts to.
float real_of(float);
double real_of(double);
template <class T, detail::only_if<!__is_class(T) && !detail::floating<T>> = 0> double real_of(T);

} // namespace vkcc::cuda

// The C functions, and one template for all of C++'s overloads. It is variadic, so that overload
// resolution prefers whatever <cmath> or the program declares.
#define VKCC_CUDA_OVERLOADS(name)                                                                  \
  template <class... T, class Real = decltype((vkcc::cuda::real_of(T()) + ...))>                   \
  Real name(T... x) {                                                                              \
    if constexpr (vkcc::detail::same<Real, float>)                                                 \
      return name##f(x...);                                                                        \
    else                                                                                           \
      return ::name(double(x)...);                                                                 \
  }
#define VKCC_CUDA_MATH(name, PARAMETERS)                                                           \
  extern "C" double name(PARAMETERS(double)) noexcept;                                             \
  extern "C" float name##f(PARAMETERS(float)) noexcept;                                            \
  VKCC_CUDA_OVERLOADS(name)                                                                        \
  namespace std {                                                                                  \
  using ::name;                                                                                    \
  }
#define VKCC_CUDA_1(T) T
#define VKCC_CUDA_2(T) T, T
#define VKCC_CUDA_3(T) T, T, T

VKCC_CUDA_MATH(sqrt, VKCC_CUDA_1)
VKCC_CUDA_MATH(cbrt, VKCC_CUDA_1)
VKCC_CUDA_MATH(exp, VKCC_CUDA_1)
VKCC_CUDA_MATH(exp2, VKCC_CUDA_1)
VKCC_CUDA_MATH(exp10, VKCC_CUDA_1)
VKCC_CUDA_MATH(expm1, VKCC_CUDA_1)
VKCC_CUDA_MATH(log, VKCC_CUDA_1)
VKCC_CUDA_MATH(log2, VKCC_CUDA_1)
VKCC_CUDA_MATH(log10, VKCC_CUDA_1)
VKCC_CUDA_MATH(log1p, VKCC_CUDA_1)
VKCC_CUDA_MATH(logb, VKCC_CUDA_1)
VKCC_CUDA_MATH(sin, VKCC_CUDA_1)
VKCC_CUDA_MATH(cos, VKCC_CUDA_1)
VKCC_CUDA_MATH(tan, VKCC_CUDA_1)
VKCC_CUDA_MATH(asin, VKCC_CUDA_1)
VKCC_CUDA_MATH(acos, VKCC_CUDA_1)
VKCC_CUDA_MATH(atan, VKCC_CUDA_1)
VKCC_CUDA_MATH(sinh, VKCC_CUDA_1)
VKCC_CUDA_MATH(cosh, VKCC_CUDA_1)
VKCC_CUDA_MATH(tanh, VKCC_CUDA_1)
VKCC_CUDA_MATH(asinh, VKCC_CUDA_1)
VKCC_CUDA_MATH(acosh, VKCC_CUDA_1)
VKCC_CUDA_MATH(atanh, VKCC_CUDA_1)
VKCC_CUDA_MATH(erf, VKCC_CUDA_1)
VKCC_CUDA_MATH(erfc, VKCC_CUDA_1)
VKCC_CUDA_MATH(lgamma, VKCC_CUDA_1)
VKCC_CUDA_MATH(tgamma, VKCC_CUDA_1)
VKCC_CUDA_MATH(fabs, VKCC_CUDA_1)
VKCC_CUDA_MATH(floor, VKCC_CUDA_1)
VKCC_CUDA_MATH(ceil, VKCC_CUDA_1)
VKCC_CUDA_MATH(trunc, VKCC_CUDA_1)
VKCC_CUDA_MATH(round, VKCC_CUDA_1)
VKCC_CUDA_MATH(rint, VKCC_CUDA_1)
VKCC_CUDA_MATH(nearbyint, VKCC_CUDA_1)
VKCC_CUDA_MATH(pow, VKCC_CUDA_2)
VKCC_CUDA_MATH(atan2, VKCC_CUDA_2)
VKCC_CUDA_MATH(hypot, VKCC_CUDA_2)
VKCC_CUDA_MATH(fmod, VKCC_CUDA_2)
VKCC_CUDA_MATH(remainder, VKCC_CUDA_2)
VKCC_CUDA_MATH(fmin, VKCC_CUDA_2)
VKCC_CUDA_MATH(fmax, VKCC_CUDA_2)
VKCC_CUDA_MATH(fdim, VKCC_CUDA_2)
VKCC_CUDA_MATH(copysign, VKCC_CUDA_2)
VKCC_CUDA_MATH(nextafter, VKCC_CUDA_2)
VKCC_CUDA_MATH(fma, VKCC_CUDA_3)

// Functions with other parameters or results. The float overload takes a float and nothing else.
#define VKCC_CUDA_MIXED(name, Result, FloatResult, ...)                                            \
  extern "C" Result name(double __VA_OPT__(, ) __VA_ARGS__) noexcept;                              \
  extern "C" FloatResult name##f(float __VA_OPT__(, ) __VA_ARGS__) noexcept;                       \
  template <class T, class... Rest, vkcc::cuda::if_float<T> = 0>                                   \
  FloatResult name(T x, Rest... rest) {                                                            \
    return name##f(x, rest...);                                                                    \
  }
namespace vkcc::cuda {
template <class T> using if_float = detail::only_if<detail::same<T, float>>;
} // namespace vkcc::cuda
VKCC_CUDA_MIXED(ldexp, double, float, int)
VKCC_CUDA_MIXED(scalbn, double, float, int)
VKCC_CUDA_MIXED(scalbln, double, float, long)
VKCC_CUDA_MIXED(frexp, double, float, int *)
VKCC_CUDA_MIXED(ilogb, int, int)
VKCC_CUDA_MIXED(lrint, long, long)
VKCC_CUDA_MIXED(lround, long, long)
VKCC_CUDA_MIXED(llrint, long long, long long)
VKCC_CUDA_MIXED(llround, long long, long long)

extern "C" {
double modf(double, double *) noexcept;
float modff(float, float *) noexcept;
double remquo(double, double, int *) noexcept;
float remquof(float, float, int *) noexcept;
void sincos(double, double *, double *) noexcept;
void sincosf(float, float *, float *) noexcept;
}
VKCC_CUDA_FUNCTION float modf(float x, float *whole) { return modff(x, whole); }
template <class T, vkcc::cuda::if_float<T> = 0> float remquo(T x, T y, int *n) {
  return remquof(x, y, n);
}
VKCC_CUDA_FUNCTION void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }

#ifndef __VKCC_FULL_PRELUDE__
// Only the full prelude defines these, but <math.h> declares them. With the attribute, a call is an
// error even then, and the error brings in the full prelude.
extern "C" {
__attribute__((unavailable)) double j0(double) noexcept, j1(double) noexcept,
    jn(int, double) noexcept, y0(double) noexcept, y1(double) noexcept, yn(int, double) noexcept;
__attribute__((unavailable)) float j0f(float) noexcept, j1f(float) noexcept,
    jnf(int, float) noexcept, y0f(float) noexcept, y1f(float) noexcept, ynf(int, float) noexcept;
__attribute__((unavailable)) int __finite(double) noexcept, __isinf(double) noexcept,
    __isnan(double) noexcept, __signbit(double) noexcept, __finitef(float) noexcept,
    __isinff(float) noexcept, __isnanf(float) noexcept, __signbitf(float) noexcept;
}
#endif

#define VKCC_CUDA_TEST(name)                                                                       \
  template <class... T, class Real = decltype((vkcc::cuda::real_of(T()) + ...))>                   \
  constexpr bool name(T... x) {                                                                    \
    return __builtin_##name(Real(x)...);                                                           \
  }                                                                                                \
  namespace std {                                                                                  \
  using ::name;                                                                                    \
  }
VKCC_CUDA_TEST(isnan)
VKCC_CUDA_TEST(isinf)
VKCC_CUDA_TEST(isfinite)
VKCC_CUDA_TEST(signbit)

template <class... T, vkcc::detail::only_if<
                          (vkcc::detail::one_of<T, float, double, long, long long> && ...)> = 0>
constexpr auto abs(T... x) {
  return __builtin_elementwise_abs(x...);
}
namespace std {
using ::abs;
} // namespace std

// CUDA's additions that <vkcc/math.hpp> has.
#define VKCC_CUDA_EXTRA(name)                                                                      \
  VKCC_CUDA_FUNCTION float name##f(float x) { return vkcc::name(x); }                              \
  template <class... T, class Real = decltype((vkcc::cuda::real_of(T()) + ...))>                   \
  Real name(T... x) {                                                                              \
    return vkcc::name(Real(x)...);                                                                 \
  }
VKCC_CUDA_EXTRA(rsqrt)
VKCC_CUDA_EXTRA(rcbrt)
VKCC_CUDA_EXTRA(sinpi)
VKCC_CUDA_EXTRA(cospi)
VKCC_CUDA_EXTRA(erfinv)

// <math.h> declares these names too.
extern "C" {
inline float __expf(float x) noexcept { return vkcc::native::exp(x); }
inline float __exp10f(float x) noexcept { return vkcc::native::exp10(x); }
inline float __logf(float x) noexcept { return vkcc::native::log(x); }
inline float __log2f(float x) noexcept { return vkcc::native::log2(x); }
inline float __log10f(float x) noexcept { return vkcc::native::log10(x); }
inline float __powf(float x, float y) noexcept { return vkcc::native::powr(x, y); }
inline float __sinf(float x) noexcept { return vkcc::native::sin(x); }
inline float __cosf(float x) noexcept { return vkcc::native::cos(x); }
inline float __tanf(float x) noexcept { return vkcc::native::tan(x); }
inline float __tanhf(float x) noexcept { return tanhf(x); }
inline void __sincosf(float x, float *sine, float *cosine) noexcept {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
}
inline float __fdividef(float x, float y) { return vkcc::native::divide(x, y); }
inline float fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return vkcc::cuda::unit_range(x); }

// Each of these rounds once, and is never fused with its neighbour, whatever the options.
#pragma float_control(precise, on, push)
#pragma clang fp contract(off)
inline float __fadd_rn(float x, float y) { return x + y; }
inline float __fsub_rn(float x, float y) { return x - y; }
inline float __fmul_rn(float x, float y) { return x * y; }
inline float __fdiv_rn(float x, float y) { return x / y; }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return __builtin_sqrtf(x); }
inline float __fmaf_rn(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
inline double __dadd_rn(double x, double y) { return x + y; }
inline double __dsub_rn(double x, double y) { return x - y; }
inline double __dmul_rn(double x, double y) { return x * y; }
inline double __ddiv_rn(double x, double y) { return x / y; }
inline double __drcp_rn(double x) { return 1 / x; }
inline double __dsqrt_rn(double x) { return __builtin_sqrt(x); }
inline double __fma_rn(double x, double y, double z) { return __builtin_fma(x, y, z); }

/// The driver's estimate, less its error, which fma gives exactly enough to round correctly.
VKCC_CUDA_FUNCTION float __frsqrt_rn(float x) {
  const bool large = x > 0x1p64F, small = x < 0x1p-64F;
  const float scaled = large ? x * 0x1p-64F : small ? x * 0x1p64F : x;
  const float root = vkcc::rsqrt(scaled), product = scaled * root;
  const float error = fmaf(-fmaf(scaled, root, -product), root, fmaf(-product, root, 1));
  const float refined = error == error ? fmaf(error * 0.5F, root, root) : root;
  return large ? refined * 0x1p-32F : small ? refined * 0x1p32F : refined;
}
#pragma float_control(pop)

// With operands of two types, the result has the unsigned or the wider one.
#define VKCC_CUDA_ORDER(Result, A, B)                                                              \
  VKCC_CUDA_FUNCTION constexpr Result min(A a, B b) { return vkcc::cuda::least<Result>(a, b); }    \
  VKCC_CUDA_FUNCTION constexpr Result max(A a, B b) { return vkcc::cuda::greatest<Result>(a, b); }
#define VKCC_CUDA_ORDERS(Low, High)                                                                \
  VKCC_CUDA_ORDER(Low, Low, Low)                                                                   \
  VKCC_CUDA_ORDER(High, High, High)                                                                \
  VKCC_CUDA_ORDER(High, Low, High)                                                                 \
  VKCC_CUDA_ORDER(High, High, Low)
namespace vkcc::cuda {
template <class T> constexpr T least(T a, T b) {
  if constexpr (detail::same<T, float>)
    return __builtin_fminf(a, b);
  else if constexpr (detail::same<T, double>)
    return __builtin_fmin(a, b);
  else
    return b < a ? b : a;
}
template <class T> constexpr T greatest(T a, T b) {
  if constexpr (detail::same<T, float>)
    return __builtin_fmaxf(a, b);
  else if constexpr (detail::same<T, double>)
    return __builtin_fmax(a, b);
  else
    return a < b ? b : a;
}
} // namespace vkcc::cuda
VKCC_CUDA_ORDERS(int, unsigned)
VKCC_CUDA_ORDERS(long, unsigned long)
VKCC_CUDA_ORDERS(long long, unsigned long long)
VKCC_CUDA_ORDERS(float, double)
