// Philox4x32-10, of Salmon and others ("Parallel random numbers: as easy as 1, 2, 3", 2011). It
// enciphers a counter of 128 bits, whose upper half is the subsequence. Each block has four words.
#pragma once

#include "../../../detail/traits.hpp"
#include "states.hpp"

namespace vkcc::cuda::random {

inline uint4 philox_block(uint4 block, uint2 key) {
  VKCC_DETAIL_UNROLL
  for (unsigned round = 0; round < 10; ++round) {
    const unsigned long long left = 0xd2511f53ULL * block.x, right = 0xcd9e8d57ULL * block.z;
    block = {unsigned(right >> 32) ^ block.y ^ (key.x + round * 0x9e3779b9U), unsigned(right),
             unsigned(left >> 32) ^ block.w ^ (key.y + round * 0xbb67ae85U), unsigned(left)};
  }
  return block;
}

/// Adds a number of two halves to the counter, and computes the block there.
inline void move_counter(Philox &state, unsigned long long low, unsigned long long high) {
  const auto joined = [](unsigned long long a, unsigned long long b) { return a | b << 32; };
  const unsigned long long lower = joined(state.ctr.x, state.ctr.y) + low,
                           upper = joined(state.ctr.z, state.ctr.w) + high + (lower < low);
  state.ctr = {unsigned(lower), unsigned(lower >> 32), unsigned(upper), unsigned(upper >> 32)};
  state.output = philox_block(state.ctr, state.key);
}

/// Chooses by comparing, since an index would keep the state out of registers.
inline unsigned choose(unsigned index, unsigned a, unsigned b, unsigned c, unsigned d) {
  return index < 2 ? (index == 0 ? a : b) : (index == 2 ? c : d);
}

inline unsigned next_word(Philox &state) {
  const uint4 block = state.output;
  const unsigned word = choose(state.STATE, block.x, block.y, block.z, block.w);
  state.STATE = (state.STATE + 1) % 4;
  if (state.STATE == 0)
    move_counter(state, 1, 0);
  return word;
}

/// The same as four single words.
inline uint4 next_words(Philox &state) {
  const uint4 a = state.output;
  move_counter(state, 1, 0);
  const uint4 b = state.output;
  const unsigned at = state.STATE;
  return {choose(at, a.x, a.y, a.z, a.w), choose(at, a.y, a.z, a.w, b.x),
          choose(at, a.z, a.w, b.x, b.y), choose(at, a.w, b.x, b.y, b.z)};
}

inline void skip(Philox &state, unsigned long long count) {
  const unsigned words = state.STATE + unsigned(count % 4);
  state.STATE = words % 4;
  move_counter(state, count / 4 + words / 4, 0);
}

inline void skip_subsequences(Philox &state, unsigned long long count) {
  move_counter(state, 0, count);
}

inline void start(Philox &state, unsigned long long seed, unsigned long long subsequence,
                  unsigned long long offset) {
  state = {};
  state.key = {unsigned(seed), unsigned(seed >> 32)};
  state.STATE = unsigned(offset % 4);
  move_counter(state, offset / 4, subsequence);
}

} // namespace vkcc::cuda::random
