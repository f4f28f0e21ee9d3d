// L'Ecuyer's MRG32k3a ("Good parameters and implementations for combined multiple recursive random
// number generators", 1999): the difference of two recurrences of order 3. It is computed in
// integers, since doubles are slow on most devices.
#pragma once

#include "skip.hpp"
#include "states.hpp"

namespace vkcc::cuda::random {

/// x[n + 3] = A2 x[n + 2] + A1 x[n + 1] - A0 x[n], modulo 2^32 - Gap.
template <unsigned Gap, unsigned A2, unsigned A1, unsigned A0> struct Recurrence {
  using Wide = unsigned long long;
  static constexpr unsigned modulus = 0U - Gap;

  /// Keeps the residue, and leaves less than 2^48.
  static Wide fold(Wide x) { return (x >> 32) * Gap + unsigned(x); }
  static unsigned reduce(Wide x) {
    x = fold(fold(x));
    return unsigned(x) + (x >= modulus ? Gap : 0);
  }

  static unsigned following(unsigned x0, unsigned x1, unsigned x2) {
    return reduce(Wide(A2) * x2 + Wide(A1) * x1 + Wide(A0) * (modulus - x0));
  }

  static unsigned step(unsigned (&x)[3]) {
    const unsigned x3 = following(x[0], x[1], x[2]);
    x[0] = x[1];
    x[1] = x[2];
    return x[2] = x3;
  }

  static void jump(unsigned (&x)[3], const unsigned *polynomial) {
    const auto combine = [&](Wide a, Wide b, Wide c) {
      return reduce(fold(a * polynomial[0]) + fold(b * polynomial[1]) + fold(c * polynomial[2]));
    };
    const unsigned x3 = following(x[0], x[1], x[2]), x4 = following(x[1], x[2], x3);
    x[0] = combine(x[0], x[1], x[2]);
    x[1] = combine(x[1], x[2], x3);
    x[2] = combine(x[2], x3, x4);
  }

  static void start(unsigned (&x)[3], unsigned outer, unsigned middle) {
    x[0] = x[2] = reduce(Wide(outer) * 12345);
    x[1] = reduce(Wide(middle) * 12345);
  }
};

using MrgFirst = Recurrence<209, 0, 1403580, 810728>;
using MrgSecond = Recurrence<22853, 527612, 0, 1370589>;

/// From 1 to the first modulus.
inline unsigned next_residue(Mrg &state) {
  const unsigned first = MrgFirst::step(state.s1), second = MrgSecond::step(state.s2);
  return first - second + (first > second ? 0 : MrgFirst::modulus);
}

/// Stretches the residues over all words. The greatest would reach 2^32.
inline unsigned next_word(Mrg &state) {
  const unsigned residue = next_residue(state);
  return residue == MrgFirst::modulus ? ~0U : unsigned(residue * 1.000000048662);
}

template <const Jumps<6> &Table> void mrg_jump(Mrg &state, unsigned long long count) {
  for_each_jump<6, Table>(count, [&](const unsigned *row) {
    MrgFirst::jump(state.s1, row);
    MrgSecond::jump(state.s2, row + 3);
  });
}

inline void skip(Mrg &state, unsigned long long count) { mrg_jump<mrg_steps>(state, count); }

inline void skip_subsequences(Mrg &state, unsigned long long count) {
  mrg_jump<mrg_subsequences>(state, count);
}

/// The seed 0 gives the usual start, where every word is 12345. Others give multiples of that.
inline void start(Mrg &state, unsigned long long seed, unsigned long long subsequence,
                  unsigned long long offset) {
  const unsigned low = seed == 0 ? 1 : unsigned(seed) ^ 0x55555555U,
                 high = seed == 0 ? 1 : unsigned(seed >> 32) ^ 0xaaaaaaaaU;
  state = {};
  MrgFirst::start(state.s1, low, high);
  MrgSecond::start(state.s2, high, low);
  skip_subsequences(state, subsequence);
  skip(state, offset);
}

} // namespace vkcc::cuda::random
