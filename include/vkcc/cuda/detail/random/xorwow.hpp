// Marsaglia's xorwow ("Xorshift RNGs", 2003): a xorshift generator of five words, plus a counter.
#pragma once

#include "skip.hpp"
#include "states.hpp"

namespace vkcc::cuda::random {

inline constexpr unsigned xorwow_increment = 362437;

inline void xorshift(unsigned (&words)[5]) {
  const unsigned oldest = words[0] ^ words[0] >> 2, newest = words[4];
  VKCC_DETAIL_UNROLL
  for (int i = 0; i < 4; ++i)
    words[i] = words[i + 1];
  words[4] = oldest ^ oldest << 1 ^ newest ^ newest << 4;
}

/// Sums those of the next 160 states whose bit is set in `polynomial`.
inline void xorshift_jump(Xorwow &state, const unsigned *polynomial) {
  unsigned words[5] = {state.v[0], state.v[1], state.v[2], state.v[3], state.v[4]}, sum[5] = {};
  VKCC_DETAIL_NO_UNROLL
  for (unsigned first = 0; first < 160; first += 8) {
    const unsigned bits = polynomial[first / 32] >> first % 32;
    VKCC_DETAIL_UNROLL
    for (int bit = 0; bit < 8; ++bit) {
      const unsigned mask = 0U - (bits >> bit & 1);
      VKCC_DETAIL_UNROLL
      for (int i = 0; i < 5; ++i)
        sum[i] ^= words[i] & mask;
      xorshift(words);
    }
  }
  VKCC_DETAIL_UNROLL
  for (int i = 0; i < 5; ++i)
    state.v[i] = sum[i];
}

inline unsigned next_word(Xorwow &state) {
  xorshift(state.v);
  state.d += xorwow_increment;
  return state.v[4] + state.d;
}

inline void skip(Xorwow &state, unsigned long long count) {
  for_each_jump<5, xorwow_steps>(count, [&](const unsigned *row) { xorshift_jump(state, row); });
  state.d += xorwow_increment * unsigned(count);
}

/// The counter comes back to its value after 2^67 steps.
inline void skip_subsequences(Xorwow &state, unsigned long long count) {
  for_each_jump<5, xorwow_sequences>(count,
                                     [&](const unsigned *row) { xorshift_jump(state, row); });
}

/// Each half of the seed is scrambled, and mixed into the start that the paper gives.
inline void start(Xorwow &state, unsigned long long seed, unsigned long long subsequence,
                  unsigned long long offset) {
  const unsigned low = (unsigned(seed) ^ 0xaad26b49U) * 1099087573U,
                 high = (unsigned(seed >> 32) ^ 0xf7dcefddU) * 2591861531U;
  state = {6615241 + low + high,
           {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
           0,
           0,
           0,
           0};
  skip_subsequences(state, subsequence);
  skip(state, offset);
}

} // namespace vkcc::cuda::random
