// The driver may not fuse or reorder floating-point operations, unless -ffast-math lets it.
// RUN: vkcc %s -ffp-contract=off --emit=asm -o - | FileCheck %s --implicit-check-not=Fma
// RUN: vkcc %s --emit=asm -o - | FileCheck %s --check-prefix=FUSED --implicit-check-not=OpFMul
// RUN: vkcc %s -ffast-math --emit=asm -o - \
// RUN:   | FileCheck %s --check-prefix=FUSED --implicit-check-not=NoContraction
#include <vkcc/kernel.hpp>

VKCC_KERNEL void strict(float *x) { x[0] = x[0] * x[1] + x[2]; }
// CHECK: OpDecorate [[PRODUCT:%[0-9]+]] NoContraction
// CHECK: OpDecorate [[SUM:%[0-9]+]] NoContraction
// CHECK: [[PRODUCT]] = OpFMul
// CHECK: [[SUM]] = OpFAdd
// FUSED: OpExtInst {{.*}} Fma
