// cuRAND's device API, which also runs on the host. docs/curand.md is the reference.
//
// Host files include it for the states, so g++ must accept it as C++11.
#pragma once
#pragma GCC system_header
#define CURAND_KERNEL_H_

#include "curand.h"
#include "detail/random/distributions.hpp"

using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
using curandStateXORWOW_t = curandStateXORWOW;
using curandStateMRG32k3a_t = curandStateMRG32k3a;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;

// clang-format off

/// The normal and log-normal numbers of one precision, singly and in pairs.
#define VKCC_CURAND_NORMALS(State, Real, suffix, draw)                                             \
  VKCC_CUDA_FUNCTION Real##2 curand_normal2##suffix(State *state) {                                \
    return vkcc::cuda::random::draw(*state);                                                       \
  }                                                                                                \
  VKCC_CUDA_FUNCTION Real##2 curand_log_normal2##suffix(State *state, Real mean, Real stddev) {    \
    return vkcc::cuda::random::log_normals(curand_normal2##suffix(state), mean, stddev);           \
  }                                                                                                \
  VKCC_CUDA_FUNCTION Real curand_normal##suffix(State *state) {                                    \
    return vkcc::cuda::random::one_of_pair(                                                        \
        state->boxmuller_flag##suffix, state->boxmuller_extra##suffix,                             \
        vkcc::cuda::random::spare_normal, [&] { return curand_normal2##suffix(state); });          \
  }                                                                                                \
  VKCC_CUDA_FUNCTION Real curand_log_normal##suffix(State *state, Real mean, Real stddev) {        \
    return vkcc::cuda::random::one_of_pair(                                                        \
        state->boxmuller_flag##suffix, state->boxmuller_extra##suffix,                             \
        vkcc::cuda::random::spare_log_normal,                                                      \
        [&] { return curand_log_normal2##suffix(state, mean, stddev); });                          \
  }

/// What every generator has.
#define VKCC_CURAND_GENERATOR(State)                                                               \
  inline void curand_init(unsigned long long seed, unsigned long long subsequence,                 \
                          unsigned long long offset, State *state) {                               \
    vkcc::cuda::random::start(*state, seed, subsequence, offset);                                  \
  }                                                                                                \
  inline void skipahead(unsigned long long n, State *state) {                                      \
    vkcc::cuda::random::skip(*state, n);                                                           \
  }                                                                                                \
  inline unsigned curand(State *state) { return vkcc::cuda::random::next_word(*state); }           \
  inline float curand_uniform(State *state) { return vkcc::cuda::random::uniform(*state); }        \
  inline double curand_uniform_double(State *state) {                                              \
    return vkcc::cuda::random::uniform_double(*state);                                             \
  }                                                                                                \
  VKCC_CURAND_NORMALS(State, float, , normals)                                                     \
  VKCC_CURAND_NORMALS(State, double, _double, normal_doubles)

VKCC_CURAND_GENERATOR(curandStateXORWOW)
VKCC_CURAND_GENERATOR(curandStateMRG32k3a)
VKCC_CURAND_GENERATOR(curandStatePhilox4_32_10)

#undef VKCC_CURAND_GENERATOR
#undef VKCC_CURAND_NORMALS

// clang-format on

inline void skipahead_sequence(unsigned long long n, curandStateXORWOW *state) {
  vkcc::cuda::random::skip_subsequences(*state, n);
}
inline void skipahead_sequence(unsigned long long n, curandStatePhilox4_32_10 *state) {
  vkcc::cuda::random::skip_subsequences(*state, n);
}

// MRG32k3a has two levels: a sequence is 2^51 subsequences.
inline void skipahead_subsequence(unsigned long long n, curandStateMRG32k3a *state) {
  vkcc::cuda::random::skip_subsequences(*state, n);
}
inline void skipahead_sequence(unsigned long long n, curandStateMRG32k3a *state) {
  vkcc::cuda::random::mrg_jump<vkcc::cuda::random::mrg_sequences>(*state, n);
}

// Philox also gives four numbers at once.
inline uint4 curand4(curandStatePhilox4_32_10 *state) {
  return vkcc::cuda::random::next_words(*state);
}
inline float4 curand_uniform4(curandStatePhilox4_32_10 *state) {
  using vkcc::cuda::random::unit_float;
  const uint4 words = curand4(state);
  return {unit_float(words.x), unit_float(words.y), unit_float(words.z), unit_float(words.w)};
}
inline double2 curand_uniform2_double(curandStatePhilox4_32_10 *state) {
  return vkcc::cuda::random::uniform_doubles(*state);
}
inline double4 curand_uniform4_double(curandStatePhilox4_32_10 *state) {
  const double2 low = curand_uniform2_double(state);
  return vkcc::cuda::random::joined(low, curand_uniform2_double(state));
}
inline float4 curand_normal4(curandStatePhilox4_32_10 *state) {
  using vkcc::cuda::random::box_muller;
  const float4 uniform = curand_uniform4(state);
  return vkcc::cuda::random::joined(box_muller(float2{uniform.x, uniform.y}),
                                    box_muller(float2{uniform.z, uniform.w}));
}
inline double4 curand_normal4_double(curandStatePhilox4_32_10 *state) {
  const double2 low = curand_normal2_double(state);
  return vkcc::cuda::random::joined(low, curand_normal2_double(state));
}
inline float4 curand_log_normal4(curandStatePhilox4_32_10 *state, float mean, float stddev) {
  using vkcc::cuda::random::log_normals;
  const float4 normal = curand_normal4(state);
  return vkcc::cuda::random::joined(log_normals(float2{normal.x, normal.y}, mean, stddev),
                                    log_normals(float2{normal.z, normal.w}, mean, stddev));
}
inline double4 curand_log_normal4_double(curandStatePhilox4_32_10 *state, double mean,
                                         double stddev) {
  const double2 low = curand_log_normal2_double(state, mean, stddev);
  return vkcc::cuda::random::joined(low, curand_log_normal2_double(state, mean, stddev));
}

/// The cipher alone, for programs that keep their own counters.
inline uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  return vkcc::cuda::random::philox_block(counter, key);
}
