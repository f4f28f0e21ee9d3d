// What only the host has: other files' functions, its variables, and long double.
// RUN: not vkcc %s -w -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not vkcc %s -w -O0 -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vkcc/kernel.hpp>

int elsewhere(int);
VKCC_KERNEL void calls(int *x) {
  *x = elsewhere(*x);
  // CHECK: :[[@LINE-1]]:8: error: 'elsewhere(int)' is not defined in this file{{.*}}; include its definition
}

int counter = 3;
extern const int table[4];
thread_local int own;
VKCC_KERNEL void reads(int *x) {
  x[0] = counter;
  // CHECK: :[[@LINE-1]]:10: error: 'counter' is a variable of the host{{.*}}; pass it as an argument
  x[1] = table[x[1]];
  // CHECK: :[[@LINE-1]]:10: error: 'table' is a variable of the host
  x[2] = own;
  // CHECK: :[[@LINE-1]]:10: error: 'own' is a variable of the host
  static int calls;
  x[3] = ++calls;
  // CHECK: :[[@LINE-1]]:10: error: '{{.*}}calls' is a variable of the host
}

VKCC_KERNEL void wide(double *x) {
  *x = *x * 0.1L;
  // CHECK: :[[@LINE-1]]:8: error: no device has 'long double'{{.*}}; use 'double'
}

struct Base {
  virtual int id() { return 0; }
};
struct Derived : Base {};
VKCC_KERNEL void casts(void *b, bool *is) {
  *is = dynamic_cast<Derived *>(static_cast<Base *>(b)) != nullptr;
  // CHECK: :[[@LINE-1]]:9: error: a kernel cannot use dynamic_cast here; use a virtual function
}

using Quad = float __attribute__((vector_size(16)));
VKCC_KERNEL void vectorized(Quad *x) { x[0] = __builtin_ia32_maxps(x[1], x[2]); }
// CHECK: :[[@LINE-1]]:47: error: '__builtin_ia32_maxps' is an instruction of the host's processor

VKCC_KERNEL void environment(float *x) {
#pragma STDC FENV_ACCESS ON
  *x *= 3;
  // CHECK: :[[@LINE-1]]:9: error: a device has no floating-point environment; remove the
}
