// A barrier is refused only if some invocation provably skips it and goes on working.
// RUN: not vkcc %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not vkcc %s -O0 -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vkcc/kernel.hpp>

VKCC_KERNEL void half(int *x) {
  if (vkcc::local_id(0) < 16)
    vkcc::barrier();
  // CHECK: refuse-barriers.cpp:[[@LINE-1]]:5: error: invocation 0 of a workgroup waits at this barrier, but invocation 16 skips it and goes on; move the barrier out of the condition
  x[vkcc::global_id(0)] = 1;
}

void wait_if(bool wanted) {
  if (wanted)
    vkcc::barrier();
  // CHECK: :[[@LINE-1]]:5: error: invocation 4 {{.*}} invocation 0 skips it
}
VKCC_KERNEL VKCC_WORKGROUP(4, 4) void rows(int *x) {
  wait_if(vkcc::local_id(1) % 2 != 0);
  // CHECK: :[[@LINE-1]]:3: note: called from kernel 'rows'
  *x = 1;
}

VKCC_KERNEL void returns_early(int *x) {
  if (vkcc::local_id(0) >= 16)
    return;
  vkcc::barrier();
  *x = 1;
}

VKCC_KERNEL VKCC_WORKGROUP(16) void all_pass(int *x) {
  if (vkcc::local_id(0) < 16)
    vkcc::barrier();
  *x = 1;
}

VKCC_KERNEL void whole_groups(int *x) {
  if (vkcc::group_id(0) == 0)
    vkcc::barrier();
  *x = 1;
}

VKCC_KERNEL void depends_on_data(int *x) {
  if (x[vkcc::global_id(0)] != 0)
    vkcc::barrier();
  *x = 1;
}
