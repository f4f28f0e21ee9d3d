// -g puts source lines into the module, also those of inlined functions, but no directory.
// RUN: vkcc %s -g --emit=asm -o - | FileCheck %s --implicit-check-not=%S
// RUN: vkcc %s -g -O0 --emit=asm -o - | FileCheck %s
// RUN: vkcc %s --emit=asm -o - | FileCheck %s --check-prefix=PLAIN --implicit-check-not=OpLine
// PLAIN: OpFMul
#include <vkcc/kernel.hpp>

// CHECK: [[FILE:%[0-9]+]] = OpString "lines.cpp"
float square(float x) { return x * x; }
// CHECK: OpLine [[FILE]] [[@LINE-1]] 34
// CHECK-NEXT: OpFMul

VKCC_KERNEL void lines(float *x) {
  x[0] = square(x[0]) - x[1];
  // CHECK: OpLine [[FILE]] [[@LINE-1]] 23
  // CHECK-NEXT: OpFSub
}
