// A negative int stays less than a constant once it is a long.
// REQUIRES: lavapipe22
// RUN: vkcc %s -O0 -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --workgroup 3 -- [-3,4,6] out:3
// RUN: %{run} > %t.with 2>&1 || true
// RUN: grep -F "out = [-3, 4, 42]" %t.with
// RUN: env VKCC_PROBES=sign-extension=0 %{run} > %t.without 2>&1 || true
// RUN: not grep -F "out = [-3, 4, 42]" %t.without
#include <vkcc/kernel.hpp>

VKCC_KERNEL void k(const int *x, long *out) {
  const long wide = x[vkcc::local_id(0)];
  out[vkcc::local_id(0)] = wide < 5 ? wide : 7 * wide;
}
