// RUN: vkcc %s -k pairs --emit=asm | sed /OpFunctionEnd/q | not grep -E '%%uint_65535|Shift.* %%uint_16$'
// RUN: vkcc %s -k widened --emit=asm | FileCheck %s --check-prefix=WIDENED
// RUN: vkcc %s -k summed --emit=asm | FileCheck %s --check-prefix=SUMMED
#include <cuda_fp16.h>

// A pair stays in its word.
__global__ void pairs(__half2 *x, int rounds, int terms) {
  __half2 sum = x[0];
  for (int round = 0; round < rounds; ++round)
    for (int term = 0; term < terms; ++term)
      sum = __hfma2(sum, sum, x[term]);
  x[0] = sum;
}

// WIDENED: [[HALF:%[0-9]+]] = OpSConvert %uint
// WIDENED-NEXT: OpFunctionCall %float %__vkcc_f16_to_f32 [[HALF]]
__global__ void widened(const __half *x, float *y) { *y = *x; }

// SUMMED-NOT: OpSConvert
// SUMMED: OpUConvert %uint
// SUMMED-NOT: OpSConvert
__global__ void summed(const unsigned char *x, int *y) { *y += *x; }
