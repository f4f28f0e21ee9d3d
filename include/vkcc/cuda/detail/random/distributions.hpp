// Real numbers from the generators' words. Each takes as many words as in cuRAND, and in the same
// order, so that the sequences stay in step. Uniform numbers are above 0 and at most 1.
#pragma once

#include "mrg.hpp"
#include "philox.hpp"
#include "xorwow.hpp"

#ifdef __CUDA_ARCH__
#include "../../../math.hpp"
#endif

namespace vkcc::cuda::random {

// The scales are powers of two, so it does not matter whether a device fuses a product and a sum.
inline constexpr float word_unit = 1.0F / (1ULL << 32);
inline constexpr double double_unit = 1.0 / (1ULL << 53);

inline float unit_float(unsigned word) { return float(word) * word_unit + word_unit / 2; }
inline double unit_double(unsigned word) { return (word + 1.0) * word_unit; }
inline double unit_double(unsigned low, unsigned long long high) {
  return double(high << 21 ^ low) * double_unit + double_unit / 2;
}

inline double uniform_double(Xorwow &state) {
  const unsigned low = next_word(state);
  return unit_double(low, next_word(state));
}
inline double uniform_double(Philox &state) { return unit_double(next_word(state)); }
inline double uniform_double(Mrg &state) { return next_residue(state) * 2.3283065498378288e-10; }

template <class State> float uniform(State &state) { return unit_float(next_word(state)); }
inline float uniform(Mrg &state) { return float(uniform_double(state)); }

template <class State> double2 uniform_doubles(State &state) {
  return {uniform_double(state), uniform_double(state)};
}
/// These have 53 bits each, where a single double from Philox has 32.
inline double2 uniform_doubles(Philox &state) {
  const uint4 words = next_words(state);
  return {unit_double(words.x, words.y), unit_double(words.z, words.w)};
}

/// Box and Muller's transform of two uniform numbers to two normal ones.
inline float2 box_muller(float2 uniform) {
  const float radius = __builtin_sqrtf(-2 * __builtin_logf(uniform.x));
#ifdef __CUDA_ARCH__
  return {radius * vkcc::sinpi(2 * uniform.y), radius * vkcc::cospi(2 * uniform.y)};
#else
  const float angle = uniform.y * 6.2831855F;
  return {radius * __builtin_sinf(angle), radius * __builtin_cosf(angle)};
#endif
}
inline double2 box_muller(double2 uniform) {
  const double radius = __builtin_sqrt(-2 * __builtin_log(uniform.x));
#ifdef __CUDA_ARCH__
  return {radius * vkcc::sinpi(2 * uniform.y), radius * vkcc::cospi(2 * uniform.y)};
#else
  const double angle = uniform.y * 6.283185307179586;
  return {radius * __builtin_sin(angle), radius * __builtin_cos(angle)};
#endif
}

template <class State> float2 normals(State &state) {
  return box_muller(float2{uniform(state), uniform(state)});
}
template <class State> double2 normal_doubles(State &state) {
  return box_muller(uniform_doubles(state));
}

inline float log_normal(float normal, float mean, float deviation) {
  return __builtin_expf(mean + deviation * normal);
}
inline double log_normal(double normal, double mean, double deviation) {
  return __builtin_exp(mean + deviation * normal);
}
template <class Pair, class Real> Pair log_normals(Pair normals, Real mean, Real deviation) {
  return {log_normal(normals.x, mean, deviation), log_normal(normals.y, mean, deviation)};
}

inline float4 joined(float2 low, float2 high) { return {low.x, low.y, high.x, high.y}; }
inline double4 joined(double2 low, double2 high) { return {low.x, low.y, high.x, high.y}; }

/// What a state's spare number is.
enum { no_spare, spare_normal, spare_log_normal };

/// Hands out the pairs from `draw` one number at a time. A spare of another kind is dropped.
template <class Real, class Draw> Real one_of_pair(int &held, Real &spare, int kind, Draw draw) {
  if (held == kind) {
    held = no_spare;
    return spare;
  }
  const auto pair = draw();
  held = kind;
  spare = pair.y;
  return pair.x;
}

} // namespace vkcc::cuda::random
