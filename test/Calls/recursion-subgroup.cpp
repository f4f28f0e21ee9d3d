// Lanes at different depths would meet at a subgroup operation.
// RUN: not vkcc %s -o %t.spv 2>&1 | FileCheck %s
#include <vkcc/kernel.hpp>

int descend(int n) {
  const int total = vkcc::subgroup::sum(n);
  // CHECK: recursion-subgroup.cpp:[[@LINE-1]]:21: error: a recursive function cannot use subgroup operations; write the recursion as a loop
  return n == 0 ? total : descend(n - 1);
}

VKCC_KERNEL void kernel(int *x) { *x = descend(*x); }
