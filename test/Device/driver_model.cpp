#include "driver_model.hpp"

#include <vkcc/abi.h>
#include <vkcc/detail/builtins.hpp>

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace model {
namespace {

thread_local Driver current;

// Elsewhere a flushing driver keeps its denormals, which is allowed.
#ifdef __x86_64__
constexpr unsigned flush_bits = 0x8040;
unsigned get_control() { return _mm_getcsr(); }
void set_control(unsigned bits) { _mm_setcsr(bits); }
#else
constexpr unsigned flush_bits = 0;
unsigned get_control() { return 0; }
void set_control(unsigned) {}
#endif

/// A float within `ulps` of `truth`, and otherwise arbitrary.
float blur(double truth, double ulps) {
  if (!std::isnormal(float(truth)))
    return float(truth);
  const std::uint64_t hash = (std::bit_cast<std::uint64_t>(truth) >> 20) * 0x9e3779b97f4a7c15;
  const double offset = (double(hash >> 40) * 0x1p-23 - 1) * (ulps - 0.5);
  const double unit = std::ldexp(1.0, std::ilogb(truth) - 23);
  const auto result = float(truth + offset * unit);
  return std::isnormal(result) && std::fabs(result - truth) <= ulps * unit ? result : float(truth);
}

template <class T> T through_function(T x) {
  const bool flushes = current.functions_flush && std::is_same_v<T, float>;
  return flushes && std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(T(0), x) : x;
}

} // namespace

Scope::Scope(const Driver &driver) : saved_control_(get_control()) {
  current = driver;
  if (driver.flushes)
    set_control(saved_control_ | flush_bits);
}

Scope::~Scope() { set_control(saved_control_); }

} // namespace model

using model::blur, model::current, model::through_function;

// NOLINTBEGIN(bugprone-reserved-identifier): these are the compiler's names.
template <class T> T __vkcc_native_mad(T a, T b, T c) noexcept {
  // In place of an fma that flushes stand a product and a sum, which the driver may or may not fuse.
  const bool skips =
      current.functions_flush && (std::bit_cast<std::uint32_t>(float(a)) >> 3) % 2 != 0;
  return current.fused && !skips ? std::fma(a, b, c) : a * b + c;
}
template float __vkcc_native_mad(float, float, float);
template double __vkcc_native_mad(double, double, double);

template <class T> T __vkcc_native_fma(T a, T b, T c) noexcept {
  return current.fused ? through_function(std::fma(through_function(a), through_function(b),
                                                   through_function(c)))
                       : a * b + c;
}
template float __vkcc_native_fma(float, float, float);
template double __vkcc_native_fma(double, double, double);

template <> float __vkcc_native_divide(float a, float b) noexcept {
  return blur(double(a) / b, 2.5);
}
template <> float __vkcc_native_rsqrt(float x) noexcept {
  return blur(1 / std::sqrt(double(through_function(x))), 2);
}
template <> double __vkcc_native_trunc(double x) noexcept { return std::trunc(x); }
template <> double __vkcc_native_roundeven(double x) noexcept { return std::nearbyint(x); }

float __vkcc_native_exp2(float x) noexcept {
  const double truth = std::exp2(double(x));
  if (current.precise_exp2)
    return through_function(x == std::floor(x) ? float(truth) : blur(truth, 2));
  return blur(truth, 3 + 2 * std::fabs(x));
}

float __vkcc_native_log2(float x) noexcept {
  const double truth = std::log2(double(x));
  return x >= 0.5F && x <= 2 ? blur(truth + 2.5, 2) - 2.5F : blur(truth, 3);
}

std::uint32_t __vkcc_mul_high(std::uint32_t a, std::uint32_t b) noexcept {
  return std::uint64_t(a) * b >> 32;
}

unsigned __vkcc_dispatch_size(unsigned) noexcept { return 1; }

unsigned __vkcc_spec_constant(unsigned id, unsigned default_value) noexcept {
  if (id == VKCC_SPEC_SOFT_FMA32 || id == VKCC_SPEC_SOFT_FMA64 || id == VKCC_SPEC_SOFT_ROUNDING)
    return !current.fused;
  if (id == VKCC_SPEC_FMA_FLUSHES)
    return current.functions_flush;
  return id == VKCC_SPEC_PRECISE_EXP2 ? current.precise_exp2 : default_value;
}
// NOLINTEND(bugprone-reserved-identifier)
