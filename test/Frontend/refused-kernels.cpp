// RUN: not vkcc %s -fsyntax-only 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vkcc/kernel.hpp>

// CHECK: :[[@LINE+1]]:17: error: kernel 'returns' must return void
VKCC_KERNEL int returns() { return 1; }
// CHECK: :[[@LINE+1]]:{{.*}}error: kernel 'variadic' takes a variable number of arguments
VKCC_KERNEL void variadic(int, ...) {}
struct Holder {
  // CHECK: :[[@LINE+1]]:{{.*}}error: kernel 'Holder::method' is a non-static member function
  VKCC_KERNEL void method() {}
};
VKCC_KERNEL void twice(int) {}
// CHECK: :[[@LINE+2]]:{{.*}}error: there is already a kernel named 'twice'
// CHECK: :[[@LINE-2]]:{{.*}}note: the other kernel is here
VKCC_KERNEL void twice(float) {}
// CHECK: :[[@LINE+1]]:{{.*}}error: a workgroup size must be a positive integer
VKCC_KERNEL VKCC_WORKGROUP(8, 0) void empty() {}
// CHECK: :[[@LINE+1]]:{{.*}}error: VKCC_WORKGROUP takes one, two or three sizes
VKCC_KERNEL VKCC_WORKGROUP(1, 1, 1, 1) void four() {}
// CHECK: :[[@LINE+1]]:{{.*}}error: a workgroup has at most 65536 invocations
VKCC_KERNEL VKCC_WORKGROUP(65536, 65536) void large() {}
// CHECK: :[[@LINE+1]]:{{.*}}error: only a kernel has a workgroup size
VKCC_WORKGROUP(8) void helper() {}
// CHECK: :[[@LINE+1]]:{{.*}}error: VKCC_KERNEL marks a function
VKCC_KERNEL const auto lambda = [] {};
