// A parameter must mean the same on the host and on the device.
// RUN: not vkcc %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vkcc/kernel.hpp>

VKCC_KERNEL void reference(int &x) {}
// CHECK: refuse-parameters.cpp:[[@LINE-1]]:33: error: kernel parameter 'x' {{.*}} is a reference; use a value or a pointer

struct Owner {
  ~Owner();
};
VKCC_KERNEL void owner(Owner x) {}
// CHECK: :[[@LINE-1]]:30: error: {{.*}}'Owner' is not trivially copyable; pass its data

struct Callback {
  int (*function)(int);
};
VKCC_KERNEL void callback(Callback x) {}
// CHECK: :[[@LINE-1]]:36: error: {{.*}} is a function or member of the host's program; pass a number

VKCC_KERNEL void wide(long double *x) {}
// CHECK: :[[@LINE-1]]:36: error: {{.*}}'long double' is wider than any device's floating point; use double

VKCC_KERNEL int returns() { return 0; }
// CHECK: :[[@LINE-1]]:17: error: kernel 'returns' must return void; write the result through a pointer
