// RUN: vkcc %s -DEXTRA=0 -o %t.spv
// RUN: not vkcc %s -DEXTRA=1 -o %t.spv 2>&1 | FileCheck %s
#include <vkcc/kernel.hpp>

struct Large {
  int words[(65536 - sizeof(int *)) / sizeof(int) + EXTRA];
};

VKCC_KERNEL void takes(int *x, Large large) { *x = large.words[*x]; }
// CHECK: parameter-limit.cpp:[[@LINE-1]]:{{[0-9]+}}: error: the parameters of kernel 'takes' pass the limit of 65536 bytes; pass 'large' in a buffer
