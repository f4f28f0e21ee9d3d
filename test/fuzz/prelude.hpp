// What every random program includes: types, and operations that are defined for all operands.
#pragma once

#include "../support/integers.hpp"
#include "shape.hpp"

#include <vkcc/kernel.hpp>

using namespace fuzz;
namespace subgroup = vkcc::subgroup;

using f32 = float;
#ifdef FLOAT_FOR_DOUBLE
using f64 = float;
#else
using f64 = double;
#endif

// NOLINTBEGIN(bugprone-macro-parentheses, modernize-use-using)
#define VIEWS(T)                                                                                   \
  typedef T __attribute__((may_alias)) T##_view;                                                   \
  typedef T __attribute__((may_alias, aligned(1))) T##_loose;
#define SIGNED_AND_UNSIGNED_VIEWS(bits) VIEWS(i##bits) VIEWS(u##bits)
// NOLINTEND(bugprone-macro-parentheses, modernize-use-using)
SIGNED_AND_UNSIGNED_VIEWS(8)
SIGNED_AND_UNSIGNED_VIEWS(16)
SIGNED_AND_UNSIGNED_VIEWS(32)
SIGNED_AND_UNSIGNED_VIEWS(64)
SIGNED_AND_UNSIGNED_VIEWS(128)
VIEWS(f32)
VIEWS(f64)

template <class T> T divisor(T x) { return x == 0 || (T(-1) < 0 && x == T(-1)) ? 3 : x; }
template <class T> T smaller(T a, T b) { return b < a ? b : a; }
template <class T> T larger(T a, T b) { return a < b ? b : a; }
template <class T> T distance(T a, T b) { return a < b ? b - a : a - b; }

template <class T> T rotate(T x, u32 count) {
  constexpr u32 bits = 8 * sizeof(T);
  return T(x << count % bits | x >> -count % bits);
}

template <class T> int leading_zeros(T x) { return x == 0 ? 64 : __builtin_clzl(x); }
template <class T> int trailing_zeros(T x) { return x == 0 ? 64 : __builtin_ctzl(x); }

template <class T> T add_or(T a, T b, T otherwise) {
  return __builtin_add_overflow(a, b, &a) ? otherwise : a;
}
template <class T> T subtract_or(T a, T b, T otherwise) {
  return __builtin_sub_overflow(a, b, &a) ? otherwise : a;
}
template <class T> T multiply_or(T a, T b, T otherwise) {
  return __builtin_mul_overflow(a, b, &a) ? otherwise : a;
}

#define OVERLOADS(name)                                                                            \
  template <class... Ts> float real_##name(float x, Ts... rest) {                                  \
    return __builtin_##name##f(x, rest...);                                                        \
  }                                                                                                \
  template <class... Ts> double real_##name(double x, Ts... rest) {                                \
    return __builtin_##name(x, rest...);                                                           \
  }
OVERLOADS(fabs)
OVERLOADS(floor)
OVERLOADS(ceil)
OVERLOADS(trunc)
OVERLOADS(round)
OVERLOADS(rint)
OVERLOADS(copysign)
OVERLOADS(sqrt)
OVERLOADS(fma)

/// Keeps a value so far from the ends of its range that no operation gives a denormal, which
/// devices may flush, or a NaN's bits.
template <class T> T tame(T x) {
  return real_fabs(x) < T(0x1p-30) ? 0 : real_fabs(x) <= T(0x1p40) ? x : T(1.25);
}

/// A value that is at most `limit`, and not negative if T is unsigned.
template <class T, class Real> T to_integer(Real x, Real limit) {
  return real_fabs(x) <= limit ? T(T(-1) < 0 ? x : real_fabs(x)) : 1;
}

inline u32 fold(u32 x) { return x; }
inline u32 fold(float x) { return __builtin_bit_cast(u32, x); }
#ifdef WIDTH_INDEPENDENT
inline u32 fold(u64 x) { return u32(x) + u32(x / 65521); }
inline u32 fold(i64 x) { return u32(x) + u32(x / 65521); }
inline u32 fold(double x) { return fold(float(x)); }
#else
inline u32 fold(u64 x) { return u32(x) + 3 * u32(x >> 32); }
inline u32 fold(i64 x) { return fold(u64(x)); }
inline u32 fold(double x) { return fold(__builtin_bit_cast(u64, x)); }
inline u32 fold(u128 x) { return fold(u64(x)) + 5 * fold(u64(x >> 64)); }
inline u32 fold(i128 x) { return fold(u128(x)); }
#endif
inline u32 fold(int x) { return x; }
template <class T> u32 mix(u32 hash, T value) {
  return (hash ^ hash >> 15) * 0x2c1b3c6d + fold(value);
}

inline u32 mix_bytes(u32 hash, const u8 *bytes, u32 count) {
  for (u32 i = 0; i < count; ++i)
    hash = hash * 33 + bytes[i];
  return hash;
}

/// The first of the `live` lanes from `from` on, going round.
inline u32 next_lane(u32 live, u32 from) {
  from %= 32;
  return (from + __builtin_ctz(live >> from | live << -from % 32)) % 32;
}

template <class T> T exchange(T value, u32 from, u32 mask) {
  return __vkcc_warp_shuffle(value, next_lane(__vkcc_warp_ballot(true, mask), from), mask);
}

/// Takes the value of the next live lane, through memory.
inline u32 pass_on(u32 *board, u32 value, u32 mask) {
  const u32 lane = vkcc::local_id(0), live = __vkcc_warp_ballot(true, mask);
  board[lane] = value;
  __vkcc_warp_sync(mask);
  value = board[(lane & -32) + next_lane(live, lane + 1)];
  __vkcc_warp_sync(mask);
  return value;
}

/// All lanes store to one of four neighbouring cells at once. Says whether each cell that any
/// stored to holds a value that one did: those have one bit set, and lanes differ in which.
template <class T> bool one_wins(T *cells, u32 which) {
  const u32 lane = vkcc::local_id(0);
  cells[which % 4] = T(1U << lane % (8 * sizeof(T)));
  vkcc::barrier();
  const T winner = cells[which % 4];
  vkcc::barrier();
  return winner != 0 && (winner & (winner - 1)) == 0;
}

/// A place of each lane's own in some memory.
struct Rows {
  const void *first;
  u32 stride;

  template <class T> T *at(u32 lane) const { return (T *)((const u8 *)first + lane * stride); }
};

/// A pointer that is kept as its distance from this object.
struct Relative {
  volatile u64 distance;

  void set(u8 *target) { distance = u64(target) - u64(this); }
  u8 *get() const { return (u8 *)(u64(this) + distance); }
};

// Like CUDA's `extern __shared__`, its address is a constant.
#ifdef __VKCC__
alignas(32) extern u8 launch_pool[] __attribute__((annotate("vkcc.shared")));
#else
alignas(32) inline u8 launch_pool[dynamic_bytes];
#endif
