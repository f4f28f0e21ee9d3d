// A loop that the driver cuts short is an error, and not a wrong result.
// REQUIRES: lavapipe22
// RUN: vkcc %s -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --workgroup 1 -- 100000 [1]
// RUN: not env VKCC_PROBES=fence-is-barrier=0 %{run} 2>&1 | grep "cut the kernel's loops short"
// RUN: env VKCC_PROBES=fence-is-barrier=0,silent-loop-cap=0 %{run} | grep "x = "
#include <vkcc/kernel.hpp>

VKCC_KERNEL void k(unsigned count, unsigned *x) {
  for (unsigned i = 0; i < count; ++i)
    *x = *x * 5 + i;
}
