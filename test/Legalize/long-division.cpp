// NVIDIA's driver miscompiles its own division of 64-bit integers.
// RUN: vkcc %s -k by_variable --emit=asm | not grep -E "Op[SU](Div|Mod|Rem) %%ulong"
// RUN: vkcc %s -k by_constant --emit=asm | not grep "OpUDiv %%ulong"
#include <vkcc/kernel.hpp>

VKCC_KERNEL void by_variable(long *x, unsigned long *y) {
  x[0] = x[1] / x[2] + x[3] % x[4];
  y[0] = y[1] / y[2] + y[3] % y[4];
}

VKCC_KERNEL void by_constant(unsigned long *y) { *y /= 1000; }
