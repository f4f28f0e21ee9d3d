// Under --int64=emulate, an upper word costs nothing unless it matters.
// RUN: vkcc %s --int64=emulate --pointers=descriptor --emit=llvm -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{ (add|mul|phi|icmp [a-z]+)( n[su]w)* i(8|16|64|128) }}'
#include <vkcc/kernel.hpp>

// CHECK-LABEL: define {{.*}} @index(
// CHECK-NOT: mul_high
// CHECK: ret void
VKCC_KERNEL void index(float *x, unsigned width) {
  const unsigned long row = vkcc::global_id(1), column = vkcc::global_id(0);
  x[row * width + column] = 1;
}

// CHECK-LABEL: define {{.*}} @product(
// CHECK: call i32 @vkcc.mul_high
// CHECK-NOT: call i32 @vkcc.mul_high
// CHECK: ret void
VKCC_KERNEL void product(unsigned long *x) { x[0] *= x[1]; }

// CHECK-LABEL: define {{.*}} @other_widths(
VKCC_KERNEL void other_widths(signed char *a, short *b, __int128 *c) {
  a[0] += a[1];
  b[0] *= b[1];
  c[0] += c[1];
}
