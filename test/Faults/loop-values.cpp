// Each lane leaves the loop with a value of its own.
// REQUIRES: lavapipe22
// RUN: vkcc %s -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --workgroup 4 -- [1,2,3,4,10,20,30,40] out:4
// RUN: %{run} > %t.with 2>&1 || true
// RUN: grep -F "out = [20, 21, 32, 43]" %t.with
// RUN: env VKCC_PROBES=loop-values=0 %{run} > %t.without 2>&1 || true
// RUN: not grep -F "out = [20, 21, 32, 43]" %t.without
#include <vkcc/kernel.hpp>

VKCC_KERNEL void k(const unsigned *limit, unsigned *out) {
  const unsigned lane = vkcc::local_id(0);
  const unsigned least = 10 * limit[lane];
  unsigned last;
  for (unsigned i = 0;; ++i)
    if (last = limit[4 + i] + lane; last > least)
      break;
  out[lane] = last;
}
