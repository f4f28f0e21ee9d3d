// RUN: not vkcc %s -w -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vkcc/kernel.hpp>

VKCC_KERNEL void prints(int *x, const char *format) {
  printf("%d%n", *x, x);
  // CHECK: refuse-printf.cpp:[[@LINE-1]]:3: error: printf in a kernel {{.*}} has no %n; change argument 3
  printf("%d %*d", *x, *x);
  // CHECK: :[[@LINE-1]]:3: error: this format has more conversions than there are arguments; add them
  printf(format, x);
  // CHECK: :[[@LINE-1]]:3: error: a format that is chosen at run time {{.*}}; use a string literal
}

VKCC_KERNEL void numbered(int x) {
  printf("%1$d\n", x);
  // CHECK: :[[@LINE-1]]:3: error: printf in a kernel has no numbered arguments or wide characters
  printf("%ls\n", L"wide");
  // CHECK: :[[@LINE-1]]:3: error: printf in a kernel has no numbered arguments or wide characters
}
