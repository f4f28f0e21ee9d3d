// Infinity times zero is NaN, and -0 + 0 is +0.
// REQUIRES: lavapipe22
// RUN: vkcc %s -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --workgroup 1 -- [inf,-0.0] out:2
// RUN: %{run} > %t.with 2>&1 || true
// RUN: grep -F "out = [1, 0]" %t.with
// RUN: env VKCC_PROBES=folded-zeros=0 %{run} > %t.without 2>&1 || true
// RUN: not grep -F "out = [1, 0]" %t.without
#include <vkcc/kernel.hpp>

VKCC_KERNEL void k(const float *x, unsigned *out) {
  out[0] = __builtin_bit_cast(unsigned, x[0] * 0.0F) << 1 > 0xff000000;
  out[1] = __builtin_bit_cast(unsigned, x[1] + 0.0F);
}
