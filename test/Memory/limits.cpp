// Each kind of memory has a limit. What is at it compiles, and what is past it is refused.
// RUN: vkcc %s -DEXTRA=0 --check=bounds -o %t.spv
// RUN: not vkcc %s -DEXTRA=1 --check=bounds -o %t.spv 2>&1 | FileCheck %s
// RUN: not vkcc %s -DEXTRA=100000000 --check=bounds -o %t.spv 2>&1 | FileCheck %s
//
// Without that check a table goes to a buffer, and may be larger.
// RUN: vkcc %s -k constant -DEXTRA=1 -o %t.spv
// RUN: not vkcc %s -k constant -DEXTRA=100000000 -o %t.spv 2>&1 | FileCheck %s --check-prefix=TABLE
// TABLE: limits.cpp:{{[0-9:]+}} error: a constant table takes 400261120 bytes, past the limit of 16 MiB
#include <vkcc/kernel.hpp>

template <class Array> void touch(Array &array, int *x) {
  array[x[0]] = 1;
  x[1] = array[x[2]];
}

// CHECK: limits.cpp:[[@LINE+1]]:{{[0-9]+}}: error: the local variables of 'local' take {{[0-9]+}} bytes, past the limit of 512 KiB; keep the data in a buffer
VKCC_KERNEL void local(int *x) {
  int array[512 * 256 + EXTRA];
  touch(array, x);
}

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the shared variables of 'shared' take {{[0-9]+}} bytes, past the limit of 1024 KiB
VKCC_KERNEL void shared(int *x) {
  VKCC_SHARED int array[1024 * 256 + EXTRA];
  touch(array, x);
}

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the constant tables of 'constant' take {{[0-9]+}} bytes, past the limit of 255 KiB
VKCC_KERNEL void constant(int *x) {
  static const int table[255 * 256 + EXTRA] = {1, 2, 3};
  *x = table[*x];
}
