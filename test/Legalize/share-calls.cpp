// An emulated pow has so many soft operations that they share one call of each routine.
// RUN: vkcc %s --float64=emulate --emit=llvm -o %t.ll
// RUN: sed -n '/^define .*pow(/,/^}/p' %t.ll | FileCheck %s
#include <vkcc/kernel.hpp>

// CHECK: loop_merge
// CHECK: call {{.*}}f64_mul(
VKCC_KERNEL void power(double *x) { x[0] = __builtin_pow(x[1], x[2]); }
