// Where the probes allow, the device's own instructions replace the routines for half. These
// operands are exact, so the overrides are safe on any device.
// RUN: vkcc %s -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --workgroup 1 -- [1.5,-2,0.25,4] [3.5]
// RUN: env VKCC_PROBES=halves=0 %{run} | FileCheck %s
// RUN: env VKCC_PROBES=halves=1,fma16=0 %{run} | FileCheck %s
// RUN: env VKCC_PROBES=halves=1,fma16=1 %{run} | FileCheck %s
// CHECK: h = [0.79{{[0-9]*}}, 48, 3.5, 4]
// CHECK: f = [0.796875]
#include <vkcc/kernel.hpp>

VKCC_KERNEL void compute(vkcc::half *h, float *f) {
  unsigned pairs[2];
  __builtin_memcpy(pairs, h, sizeof pairs);
  const unsigned sum = __vkcc_add_halves(pairs[0], pairs[1]);
  const unsigned product = __vkcc_multiply_halves(pairs[0], pairs[1]);
  pairs[0] = __vkcc_fma_halves(sum, product, __vkcc_multiply_halves(product, product));
  __builtin_memcpy(static_cast<void *>(h), pairs, 4);
  h[2] = *f;
  *f = h[0];
}
