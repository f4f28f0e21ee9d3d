// A library's throw, an abort and a call that leads nowhere are errors at run time.
// RUN: vkcc %s -o %t.spv
// RUN: vkcc-run %t.spv -k at --threads 1 -- [2] | FileCheck %s --check-prefix=FINE
// RUN: not vkcc-run %t.spv -k at --threads 1 -- [3] > %t 2>&1
// RUN: not vkcc-run %t.spv -k aborts --threads 4 -- [0,0,1,0] >> %t 2>&1
// RUN: not vkcc-run %t.spv -k null --threads 1 -- [0] >> %t 2>&1
// RUN: FileCheck %s < %t
// FINE: x = [30]
#include <vkcc/kernel.hpp>

#include <array>

VKCC_KERNEL void at(int *x) { *x = std::array{10, 20, 30}.at(*x); }
// CHECK: dead-ends.cpp:[[@LINE-1]]:{{.*}}the library threw std::out_of_range

VKCC_KERNEL void aborts(const int *x) {
  if (vkcc::global_id(0) < 4 && x[vkcc::global_id(0)] != 0)
    __builtin_abort();
  // CHECK: dead-ends.cpp:[[@LINE-1]]:{{.*}}the kernel called abort{{.*}}invocation 2, 0, 0
}

int one() { return 1; }
VKCC_KERNEL void null(int *x) { *x = (*x != 0 ? one : nullptr)(); }
// CHECK: dead-ends.cpp:[[@LINE-1]]:{{.*}}a function pointer leads to no function
