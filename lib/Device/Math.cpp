// The entry points of <cmath> and <vkcc/math.hpp>.
#include "Hyperbolic.h"
#include "Manipulation.h"
#include "Roots.h"
#include "Special.h"

namespace vkcc::device {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists.

// Defines __vkcc_<Name>f and __vkcc_<Name>. `Parameters` is a macro that takes the type.
#define VKCC_EXPORT(Name, Parameters, Value)                                                       \
  VKCC_DEFINE(__vkcc_##Name##f, Parameters(float), Value)                                          \
  VKCC_DEFINE(__vkcc_##Name, Parameters(double), Value)
#define VKCC_DEFINE(Symbol, Parameters, Value)                                                     \
  extern "C" auto Symbol(Parameters) -> decltype(Value) { return Value; }
#define ONE(T) T X
#define TWO(T) T X, T Y
#define THREE(T) T X, T Y, T Z
#define FOUR(T) T X, T Y, T Z, T W
#define WITH_INT(T) T X, int N
#define WITH_LONG(T) T X, long N
#define WITH_INT_RESULT(T) T X, int *N
#define TWO_WITH_INT_RESULT(T) T X, T Y, int *N
#define WITH_RESULT(T) T X, T *Y
#define WITH_RESULTS(T) T X, T *Y, T *Z

#define VKCC_UNARY(Name) VKCC_EXPORT(Name, ONE, Name(X))
#define VKCC_BINARY(Name) VKCC_EXPORT(Name, TWO, Name(X, Y))
// The compiler has these as instructions, but a kernel can still take their addresses.
#define VKCC_INSTRUCTION(Name, Parameters, ...)                                                    \
  VKCC_DEFINE(__vkcc_##Name##f, Parameters(float), __builtin_##Name##f(__VA_ARGS__))               \
  VKCC_DEFINE(__vkcc_##Name, Parameters(double), __builtin_##Name(__VA_ARGS__))

// NOLINTEND(bugprone-macro-parentheses)

namespace {

template <class T> void storeSincos(T X, T *Sine, T *Cosine) {
  SineAndCosine<T> Result = sincos(X);
  *Sine = Result.Sine;
  *Cosine = Result.Cosine;
}

template <class T> T lgammaWithSign(T X, int *Sign) {
  *Sign = gammaSign(X);
  return lgamma(X);
}

float round(float X) { return __builtin_roundf(X); }
double round(double X) { return __builtin_round(X); }
float rint(float X) { return __builtin_rintf(X); }
double rint(double X) { return __builtin_rint(X); }

} // namespace

VKCC_UNARY(exp)
VKCC_UNARY(exp2)
VKCC_UNARY(exp10)
VKCC_UNARY(expm1)
VKCC_UNARY(log)
VKCC_UNARY(log2)
VKCC_UNARY(log10)
VKCC_UNARY(log1p)
VKCC_UNARY(sin)
VKCC_UNARY(cos)
VKCC_UNARY(tan)
VKCC_UNARY(asin)
VKCC_UNARY(acos)
VKCC_UNARY(atan)
VKCC_UNARY(sinh)
VKCC_UNARY(cosh)
VKCC_UNARY(tanh)
VKCC_UNARY(asinh)
VKCC_UNARY(acosh)
VKCC_UNARY(atanh)
VKCC_UNARY(cbrt)
VKCC_UNARY(erf)
VKCC_UNARY(erfc)
VKCC_UNARY(tgamma)
VKCC_UNARY(lgamma)
VKCC_UNARY(ilogb)
VKCC_UNARY(logb)

VKCC_BINARY(pow)
VKCC_BINARY(atan2)
VKCC_BINARY(hypot)
VKCC_BINARY(fmod)
VKCC_BINARY(remainder)
VKCC_BINARY(nextafter)
VKCC_BINARY(fdim)

VKCC_EXPORT(powi, WITH_INT, powi(X, N))
VKCC_EXPORT(ldexp, WITH_INT, ldexp(X, N))
VKCC_EXPORT(scalbn, WITH_INT, ldexp(X, N))
VKCC_EXPORT(scalbln, WITH_LONG, ldexp(X, int(clamp(N, -0x10000L, 0x10000L))))
VKCC_EXPORT(frexp, WITH_INT_RESULT, frexp(X, N))
VKCC_EXPORT(modf, WITH_RESULT, modf(X, Y))
VKCC_EXPORT(remquo, TWO_WITH_INT_RESULT, remquo(X, Y, N))
VKCC_EXPORT(sincos, WITH_RESULTS, storeSincos(X, Y, Z))
VKCC_EXPORT(lround, ONE, long(round(X)))
VKCC_EXPORT(llround, ONE, long(round(X)))
VKCC_EXPORT(lrint, ONE, long(rint(X)))
VKCC_EXPORT(llrint, ONE, long(rint(X)))

extern "C" float __vkcc_lgammaf_r(float X, int *Sign) { return lgammaWithSign(X, Sign); }
extern "C" double __vkcc_lgamma_r(double X, int *Sign) { return lgammaWithSign(X, Sign); }
extern "C" float __vkcc_nanf(const char * /*Payload*/) { return NaN<float>; }
extern "C" double __vkcc_nan(const char * /*Payload*/) { return NaN<double>; }

VKCC_INSTRUCTION(fabs, ONE, X)
VKCC_INSTRUCTION(floor, ONE, X)
VKCC_INSTRUCTION(ceil, ONE, X)
VKCC_INSTRUCTION(trunc, ONE, X)
VKCC_INSTRUCTION(round, ONE, X)
VKCC_INSTRUCTION(rint, ONE, X)
VKCC_INSTRUCTION(nearbyint, ONE, X)
VKCC_INSTRUCTION(sqrt, ONE, X)
VKCC_INSTRUCTION(copysign, TWO, X, Y)
VKCC_INSTRUCTION(fmin, TWO, X, Y)
VKCC_INSTRUCTION(fmax, TWO, X, Y)
VKCC_INSTRUCTION(fma, THREE, X, Y, Z)

VKCC_EXPORT(vkcc_math_rsqrt, ONE, rsqrt(X))
VKCC_EXPORT(vkcc_math_rcbrt, ONE, rcbrt(X))
VKCC_EXPORT(vkcc_math_sinpi, ONE, sinpi(X))
VKCC_EXPORT(vkcc_math_cospi, ONE, cospi(X))
VKCC_EXPORT(vkcc_math_tanpi, ONE, tanpi(X))
VKCC_EXPORT(vkcc_math_erfinv, ONE, erfinv(X))
VKCC_EXPORT(vkcc_math_rhypot, TWO, rhypot(X, Y))
VKCC_EXPORT(vkcc_math_norm3d, THREE, norm3d(X, Y, Z))
VKCC_EXPORT(vkcc_math_norm4d, FOUR, norm4d(X, Y, Z, W))

} // namespace vkcc::device
