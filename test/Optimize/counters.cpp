// RUN: vkcc %s --int64=emulate --emit=llvm -o - | FileCheck %s
#include <vkcc/kernel.hpp>

// The walk through `x` ends long before the counter could pass 32 bits.
// CHECK-LABEL: define {{.*}} @walks(
// CHECK: [[I:%[0-9a-z.]+]] = phi i32
// CHECK-NOT: phi i32
// CHECK: [[MORE:%[0-9a-z.]+]] = icmp ult i32 [[I]],
// CHECK-NEXT: br i1 [[MORE]]
VKCC_KERNEL void walks(float *x, unsigned long n) {
#pragma nounroll
  for (unsigned long i = 0; i < n; ++i)
    x[i] *= 2;
}

// An access that only some iterations make sets no limit.
// CHECK-LABEL: define {{.*}} @skips(
// CHECK: phi i32
// CHECK-NEXT: phi i32
// CHECK: loop_merge
VKCC_KERNEL void skips(float *x, unsigned long n) {
  for (unsigned long i = 0; i < n; ++i)
    if (x[0] > 0)
      x[i] -= 1;
}
