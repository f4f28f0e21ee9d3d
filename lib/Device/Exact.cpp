// Correctly rounded division, square root, fma and rounding, from instructions that are not.
//
// Division and square root make a first guess, and estimate its error from an exact residual. The
// true error lies between a slightly smaller and a slightly larger multiple of that estimate. If
// adding either to the guess rounds to the same number, so does the exact result. Otherwise (about
// one time in a million), and near the ends of the exponent range, integer arithmetic takes over.
// An infinite or NaN operand makes the two sums NaN, which differ too.
#include "Routines.h"
#include "SoftFloat.h"

/// The number of workgroups in a dispatch, which is never the largest.
unsigned __vkcc_dispatch_size(unsigned Axis) noexcept; // NOLINT(bugprone-reserved-identifier)

using namespace vkcc::device;

namespace {

template <class T> VKCC_OUTLINED T slowDivide(T A, T B) {
  return fromBits<T>(soft::divide<FormatOf<T>>(toBits(A), toBits(B)));
}

template <class T> VKCC_OUTLINED T slowSqrt(T X) {
  return fromBits<T>(soft::sqrt<FormatOf<T>>(toBits(X)));
}

template <class T> VKCC_OUTLINED T slowFma(T A, T B, T C) {
  if (isFused<T>() && (A == 0 || B == 0))
    return A * B + C;
  if (isFused<T>() && C == 0 && abs(A * B) >= LeastNormal<T>)
    return A * B;
  return fromBits<T>(soft::fma<FormatOf<T>>(toBits(A), toBits(B), toBits(C)));
}

/// A bound on the relative error of the estimated error.
template <class T> constexpr T Slack = byType<T>(0x1p-19, 0x1p-36);

/// |X| as something that is cheap to compare with a power of two.
float size(float X) { return abs(X); }
uint32_t size(double X) { return topWord(X) & ~TopSign; }

/// Above this, whatever underflows in a residual is too small to change the result.
template <class T> auto leastSize() {
  return size(isFused<T>() ? powerOfTwo<T>(MinExponent<T> + Precision<T> + 2)
                           : powerOfTwo<T>(MinExponent<T> + 2 * Precision<T> + 2));
}

template <class T> bool farFromOverflow(T X) {
  return size(X) < size(powerOfTwo<T>(MaxExponent<T> - 2));
}

template <class... Bools> bool all(Bools... Conditions) { return (int(Conditions) & ...); }

/// X, unrelated to X for the driver, which would start the slow path's work before the branch.
template <class T> T hidden(T X) { return IsFloat<T> && __vkcc_dispatch_size(0) == ~0U ? 1 : X; }

template <class T> struct Quick {
  T Result;
  /// Whether it is right.
  bool Sure;
};

template <class T> Quick<T> quickDivide(T A, T B) {
  T Reciprocal = roughReciprocal(B);
  T Guess = A * Reciprocal;
  T Error = residual(A, B, Guess) * Reciprocal;
  T Result = mad(Error, 1 - Slack<T>, Guess);
  auto Least = leastSize<T>();
  // The reciprocal of an extreme float is flushed or infinite, which the other tests catch, or it
  // loses no more than `Slack` allows for.
  bool GoodDivisor = (IsFloat<T> && isFused<T>()) || all(size(B) >= Least, farFromOverflow(B));
  return {Result, all(Result == mad(Error, 1 + Slack<T>, Guess), size(A) >= Least,
                      size(Guess) >= Least, GoodDivisor, isFused<T>() || farFromOverflow(A))};
}

template <class T> Quick<T> quickSqrt(T X) {
  T Rsqrt = roughRsqrt(X);
  T Guess = X * Rsqrt;
  T TwiceError = residual(X, Guess, Guess) * Rsqrt;
  T Result = mad(TwiceError, (1 - Slack<T>) / 2, Guess);
  bool Large;
  if constexpr (IsFloat<T>)
    Large = X >= leastSize<T>();
  else
    Large = int32_t(topWord(X)) >= int32_t(leastSize<T>());
  return {Result, all(Result == mad(TwiceError, (1 + Slack<T>) / 2, Guess), Large,
                      isFused<T>() || farFromOverflow(X))};
}

template <class T> T divide(T A, T B) {
  if (const auto [Result, Sure] = quickDivide(A, B); Sure) [[likely]]
    return Result;
  return slowDivide(hidden(A), hidden(B));
}

template <class T> T squareRoot(T X) {
  if (const auto [Result, Sure] = quickSqrt(X); Sure) [[likely]]
    return Result;
  return slowSqrt(X);
}

/// Whether the driver's fma is right about an operand or a result X. A zero may have been flushed.
template <class T> bool suitsFma(T X) {
  return all(isFused<T>(), !fmaFlushes<T>() || abs(X) >= LeastNormal<T>);
}

template <class T> T fusedMultiplyAdd(T A, T B, T C) {
  T Result = fused(A, B, C);
  if (all(suitsFma(A), suitsFma(B), suitsFma(C), suitsFma(Result))) [[likely]]
    return Result;
  return slowFma(hidden(A), B, C);
}

bool roundingIsNative() { return __vkcc_spec_constant(VKCC_SPEC_SOFT_ROUNDING, 1) == 0; }

} // namespace

VKCC_OUTLINED float __vkcc_exact_divf(float A, float B) { return divide(A, B); }
VKCC_OUTLINED double __vkcc_exact_div(double A, double B) { return divide(A, B); }
VKCC_OUTLINED float __vkcc_exact_sqrtf(float X) { return squareRoot(X); }
VKCC_OUTLINED double __vkcc_exact_sqrt(double X) { return squareRoot(X); }
VKCC_OUTLINED float __vkcc_exact_fmaf(float A, float B, float C) {
  return fusedMultiplyAdd(A, B, C);
}
double __vkcc_exact_fma(double A, double B, double C) { return fusedMultiplyAdd(A, B, C); }

VKCC_OUTLINED float __vkcc_quick_divf(float A, float B) { return quickDivide(A, B).Result; }
VKCC_OUTLINED unsigned __vkcc_sure_divf(float A, float B) { return quickDivide(A, B).Sure; }
VKCC_OUTLINED double __vkcc_quick_div(double A, double B) { return quickDivide(A, B).Result; }
VKCC_OUTLINED unsigned __vkcc_sure_div(double A, double B) { return quickDivide(A, B).Sure; }
VKCC_OUTLINED float __vkcc_quick_sqrtf(float X) { return quickSqrt(X).Result; }
VKCC_OUTLINED unsigned __vkcc_sure_sqrtf(float X) { return quickSqrt(X).Sure; }
VKCC_OUTLINED double __vkcc_quick_sqrt(double X) { return quickSqrt(X).Result; }
VKCC_OUTLINED unsigned __vkcc_sure_sqrt(double X) { return quickSqrt(X).Sure; }
unsigned __vkcc_suits_fmaf(float X) { return suitsFma(X); }

double __vkcc_exact_trunc(double X) {
  return roundingIsNative() ? __vkcc_native_trunc(X) : copySign(floor(abs(X)), X);
}

double __vkcc_exact_roundeven(double X) {
  if (roundingIsNative())
    return __vkcc_native_roundeven(X);
  double Below = floor(abs(X)), Fraction = abs(X) - Below;
  bool Odd = floor(0.5 * Below) != 0.5 * Below;
  return copySign(Fraction > 0.5 || (Fraction == 0.5 && Odd) ? Below + 1 : Below, X);
}
