// The DPX intrinsics, on all triples of words whose halves are at the limits, and on random ones.
// RUN: vkcc-nvcc %s -std=c++14 -o %t && %t | %same_as dpx
// RUN: %t host | %same_as dpx
// RUN: %if swiftshader %{ %swiftshader %t | %same_as dpx %}
#include "Inputs/sides.h"

BOTH unsigned operand(unsigned i, unsigned which) {
  const auto half = [](unsigned kind) { return (kind & 2) * 0x4000 - (kind & 1) & 0xffff; };
  const unsigned kinds = i >> 4 * which;
  return i < 4096 ? half(kinds) | half(kinds >> 2) << 16 : unsigned(scramble(3 * i + which));
}

#define OF_TYPE(X, name, type) X(__vi##name##3##type(a, b, c)) X(__viadd##name##type(a, b, c))
#define SIGNED(X, name, type)                                                                      \
  OF_TYPE(X, name, type) OF_TYPE(X, name, type##_relu) X(__vi##name##type##_relu(a, b))
// clang-format off
#define FAMILY(X, name)                                                                            \
  SIGNED(X, name, _s32) SIGNED(X, name, _s16x2) OF_TYPE(X, name, _u32) OF_TYPE(X, name, _u16x2)    \
  X(__vib##name##_s32(a, b, &low)) X(low)                                                          \
  X(__vib##name##_u32(a, b, &low)) X(low)                                                          \
  X(__vib##name##_s16x2(a, b, &high, &low)) X(2 * high + low)                                      \
  X(__vib##name##_u16x2(a, b, &high, &low)) X(2 * high + low)
// clang-format on
#define ALL(X) FAMILY(X, max) FAMILY(X, min)

DIGESTS(All, ALL, bool high; bool low; unsigned a = operand(i, 0); unsigned b = operand(i, 1);
        unsigned c = operand(i, 2));

int main(int count, char **) {
  on_host = count > 1;
  All::print("DPX", 8192);
}
