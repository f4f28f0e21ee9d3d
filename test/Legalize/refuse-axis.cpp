// RUN: not vkcc %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not vkcc %s -O0 -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vkcc/kernel.hpp>

VKCC_KERNEL void position(unsigned *x) {
  x[0] = vkcc::global_id(2) + vkcc::local_size(x[0]);
  x[1] = vkcc::global_id(3);
  // CHECK: refuse-axis.cpp:[[@LINE-1]]:10: error: the grid has no axis 3; use 0, 1 or 2
}
