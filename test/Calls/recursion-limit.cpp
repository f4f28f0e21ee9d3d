// The stack counts as local memory.
// RUN: not vkcc %s -o %t.spv 2>&1 | FileCheck %s
// RUN: vkcc %s --max-recursion=8 -o %t.spv
#include <vkcc/kernel.hpp>

int search(const int *x, int n) {
  int seen[4096];
  seen[x[n]] = n;
  return n == 0 ? 0 : search(seen, n - 1);
}

VKCC_KERNEL void deep(int *x) { *x = search(x, *x); }
// CHECK: recursion-limit.cpp:[[@LINE-1]]:{{[0-9]+}}: error: the local variables of 'deep' take {{[0-9]+}} bytes, past the limit of 512 KiB
