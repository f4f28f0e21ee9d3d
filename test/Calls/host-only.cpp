// Code that no kernel reaches is no error, whatever it does.
// RUN: vkcc %s -Werror -o %t.spv
// RUN: vkcc-run %t.spv --threads 1 -- [20] | FileCheck %s
// RUN: vkcc %s -Werror -O0 -o %t.spv
// RUN: vkcc-run %t.spv --threads 1 -- [20] | FileCheck %s
// CHECK: x = [41]
#include <vkcc/kernel.hpp>

int elsewhere();
int started = elsewhere();

long double on_host(int *&p) {
  asm("nop");
  p = new int(started++);
  if (*p < 0)
    throw 1;
  return *p * 0.1L;
}

int twice(int x, bool checked) {
  if (checked && x < 0)
    throw x;
  return 2 * x;
}

template <bool Host> int one() { return Host ? elsewhere() : 1; }

VKCC_KERNEL void kernel(int *x) {
  try {
    *x = twice(*x, false) + one<false>();
  } catch (...) {
    *x = elsewhere();
  }
}

int main() {
  int *p = nullptr;
  return on_host(p) > 0;
}
