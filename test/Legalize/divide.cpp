// --check=divide reports the line of a division by zero, or of one that overflows.
// RUN: vkcc %s --check=divide -o %t.spv
// RUN: vkcc-run %t.spv --threads 1 -- [-7,2] > %t
// RUN: not vkcc-run %t.spv --threads 1 -- [7,0] >> %t 2>&1
// RUN: not vkcc-run %t.spv --threads 1 -- [-2147483648,-1] >> %t 2>&1
// RUN: FileCheck %s < %t
// RUN: vkcc %s --emit=asm -o - | FileCheck %s --check-prefix=ASM --implicit-check-not='{{OpSRem|OpAtomic}}'
#include <vkcc/kernel.hpp>

VKCC_KERNEL void remainder(int *x) { x[0] %= x[1]; }
// CHECK: x = [-1, 2]
// CHECK: divide.cpp:[[@LINE-2]]:{{.*}}integer division by zero
// CHECK: divide.cpp:[[@LINE-3]]:{{.*}}integer division overflows

// Vulkan leaves OpSRem undefined for negative operands.
// ASM: OpSDiv
