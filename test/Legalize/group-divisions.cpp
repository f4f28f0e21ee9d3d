// The divisions of a block share one branch, unless a store needs one of them before the next.
// RUN: vkcc %s -k together --emit=asm | sed /OpFunctionEnd/q | grep -c OpBranchConditional | grep -x 1
// RUN: vkcc %s -k stored --emit=asm | sed /OpFunctionEnd/q | not grep OpBranchConditional
#include <vkcc/kernel.hpp>

VKCC_KERNEL void together(float a, float b, float *out) { *out = (a / b + 1) / __builtin_sqrtf(a); }

VKCC_KERNEL void stored(float a, float b, volatile float *out) {
  *out = a / b;
  *out = b / a;
}
