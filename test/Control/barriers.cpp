// Only a kernel that needs it pays for the loop of rounds, which takes shared memory.
// RUN: vkcc %s --emit=llvm -o - | FileCheck %s
#include <vkcc/kernel.hpp>

// CHECK-LABEL: define {{.*}} @uniform(
// CHECK-NOT: @waiting
// CHECK: call void @vkcc.barrier()
// CHECK-NOT: {{@waiting|@vkcc.barrier}}
// CHECK: {{^}}}
VKCC_KERNEL void uniform(int *x, unsigned n) {
  for (unsigned i = 0; i < n; ++i) {
    x[vkcc::local_id(0) ^ i] += 1;
    vkcc::barrier();
  }
}

// CHECK-LABEL: define {{.*}} @early_return(
// CHECK-NOT: {{@waiting|loop_merge}}
// CHECK: call void @vkcc.barrier()
// CHECK-NOT: {{@waiting|loop_merge|@vkcc.barrier}}
// CHECK: {{^}}}
VKCC_KERNEL void early_return(int *x, unsigned n) {
  if (vkcc::global_id(0) >= n)
    return;
  x[vkcc::global_id(0)] = 1;
  vkcc::barrier();
  x[vkcc::global_id(0) ^ 1] += 1;
}

// CHECK-LABEL: define {{.*}} @return_in_loop(
// CHECK-NOT: @waiting
// CHECK: @board
// CHECK-NOT: @waiting
VKCC_KERNEL void return_in_loop(int *x) {
  for (unsigned i = 0; i < vkcc::local_id(0); ++i) {
    x[vkcc::local_id(0) ^ i] += 1;
    vkcc::barrier();
  }
}

// CHECK-LABEL: define {{.*}} @different_barriers(
// CHECK: @waiting
VKCC_KERNEL void different_barriers(int *x) {
  for (unsigned i = 0; i < vkcc::local_id(0); ++i) {
    x[vkcc::local_id(0) ^ i] += 1;
    vkcc::barrier();
  }
  x[vkcc::local_id(0)] += 1;
  vkcc::barrier();
  x[0] = x[1];
}
