// A loop over a local array is unrolled, so that the array becomes registers. -O0 keeps both.
// RUN: vkcc %s --emit=asm -o - | FileCheck %s --implicit-check-not='{{OpLoopMerge|_arr_float}}'
// RUN: vkcc %s -O0 --emit=asm -o - | FileCheck %s --check-prefix=O0
// CHECK-COUNT-16: OpFSub
// O0: _arr_float
// O0: OpLoopMerge
#include <vkcc/kernel.hpp>

VKCC_KERNEL void reverse(float *x) {
  float saved[16];
  for (int i = 0; i < 16; ++i)
    saved[i] = x[i];
  for (int i = 0; i < 16; ++i)
    x[i] -= saved[15 - i];
}
