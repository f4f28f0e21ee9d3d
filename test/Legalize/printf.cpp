// printf returns the number of its arguments, and a float is printed without float64.
// RUN: vkcc %s -o %t.spv
// RUN: vkcc-run %t.spv --threads 1 --disable float64 -- 1.5 [0] | FileCheck %s
// CHECK: 1.50 is 100% ab
// CHECK-NEXT: result = [3]
#include <vkcc/kernel.hpp>

VKCC_KERNEL void prints(float x, int *result) {
  *result = printf("%.2f is %d%% %.2s\n", x, 100, "abc");
}
