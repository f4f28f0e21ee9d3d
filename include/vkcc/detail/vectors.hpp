// Small vectors with CUDA's layout. They have no operators, because programs bring their own. Part
// of <vkcc/kernel.hpp>.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define VKCC_DETAIL_VECTORS(name, T)                                                               \
  struct name##1 { T x; };                                                                         \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                               \
  struct name##3 { T x, y, z; };                                                                   \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                    \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                            \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                    \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                            \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// NOLINTEND(bugprone-macro-parentheses)

namespace vkcc {

/// Each line gives four structs, as `int1` to `int4`, and `make_int1` to `make_int4`.
VKCC_DETAIL_VECTORS(char, signed char)
VKCC_DETAIL_VECTORS(uchar, unsigned char)
VKCC_DETAIL_VECTORS(short, short)
VKCC_DETAIL_VECTORS(ushort, unsigned short)
VKCC_DETAIL_VECTORS(int, int)
VKCC_DETAIL_VECTORS(uint, unsigned)
VKCC_DETAIL_VECTORS(long, long)
VKCC_DETAIL_VECTORS(ulong, unsigned long)
VKCC_DETAIL_VECTORS(longlong, long long)
VKCC_DETAIL_VECTORS(ulonglong, unsigned long long)
VKCC_DETAIL_VECTORS(float, float)
VKCC_DETAIL_VECTORS(double, double)

} // namespace vkcc

#undef VKCC_DETAIL_VECTORS
