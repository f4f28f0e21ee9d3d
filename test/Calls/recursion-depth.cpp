// 64 activations fit by default. One more is an error that names the line and the flag.
// RUN: vkcc %s -o %t.spv
// RUN: vkcc-run %t.spv --threads 1 -- [63] | FileCheck %s --check-prefix=FITS
// RUN: not vkcc-run %t.spv --threads 1 -- [64] 2>&1 | FileCheck %s
// RUN: vkcc %s --max-recursion=65 -o %t.spv
// RUN: vkcc-run %t.spv --threads 1 -- [64] | FileCheck %s --check-prefix=RAISED
// FITS: n = [2016]
// RAISED: n = [2080]
#include <vkcc/kernel.hpp>

int triangle(int n) { return n == 0 ? 0 : n + triangle(n - 1); }
// CHECK: recursion-depth.cpp:[[@LINE-1]]:{{.*}}recursion passed the depth of 64; raise it with --max-recursion

VKCC_KERNEL void sum(int *n) { *n = triangle(*n); }
