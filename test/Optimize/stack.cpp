// The limit on depth gives recursion a constant trip count, which is no reason to unroll it.
// RUN: vkcc %s --emit=asm -o - | FileCheck %s --implicit-check-not=OpFMul
// CHECK: OpFMul
// CHECK: %multiply_wide = OpFunction
// CHECK: OpFMul
#include <vkcc/kernel.hpp>

float product(const float *x) {
  const float first = *x;
  return first > 0 ? product(x + 1) * first : 1;
}

VKCC_KERNEL void multiply(float *x) { *x = product(x); }
