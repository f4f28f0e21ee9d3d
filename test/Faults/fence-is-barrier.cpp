// Later subgroups pass more fences than the first one.
// REQUIRES: lavapipe22
// RUN: vkcc %s -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --workgroup 64 -- [0]
// RUN: %{run} > %t.with 2>&1 || true
// RUN: grep -F "count = [288]" %t.with
// RUN: env VKCC_PROBES=fence-is-barrier=0 %{run} > %t.without 2>&1 || true
// RUN: not grep -F "count = [288]" %t.without
#include <vkcc/kernel.hpp>

VKCC_KERNEL void k(unsigned *count) {
  for (unsigned i = 0; i <= vkcc::local_id(0) / 8; ++i) {
    vkcc::fence();
    vkcc::atomic::add(count, 1U);
  }
}
