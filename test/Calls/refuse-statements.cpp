// Statements that no device can run are refused where they stand, with the way out.
// RUN: rm -f %t.spv
// RUN: not vkcc %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not ls %t.spv
// RUN: not vkcc -O0 %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vkcc/kernel.hpp>

VKCC_KERNEL void throws(int *x) {
  if (*x < 0)
    throw 1;
  // CHECK: refuse-statements.cpp:[[@LINE-1]]:5: error: a kernel cannot throw; use assert
}

VKCC_KERNEL void assembles(int *x) {
  asm("" : "+r"(*x));
  // CHECK: :[[@LINE-1]]:3: error: a kernel cannot use inline assembly, except PTX in a CUDA file; write the operation in C++
}

VKCC_KERNEL void jumps(int *x) {
  void *target = *x != 0 ? &&one : &&two;
  goto *target;
  // CHECK: :[[@LINE-1]]:3: error: a kernel cannot use a computed goto; use a switch
one:
  *x = 1;
two:
  *x += 2;
}

int first(int count, ...) {
  __builtin_va_list rest;
  __builtin_va_start(rest, count);
  // CHECK: :[[@LINE-1]]:3: error: a kernel cannot read C-style variadic arguments; use a parameter pack
  return __builtin_va_arg(rest, int);
}
VKCC_KERNEL void variadic(int *x) { *x = first(1, *x); }
