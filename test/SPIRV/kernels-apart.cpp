// One kernel's needs do not lock out the others in its file.
// RUN: vkcc %s -o %t.spv
// RUN: spirv-val --target-env vulkan1.2 %t.spv
// RUN: vkcc-run %t.spv -k single --threads 1 --disable float64 -- [3] | FileCheck %s
// CHECK: x = [9]
// RUN: not vkcc-run %t.spv -k wide --threads 1 --disable float64 -- [3] 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WIDE
// WIDE: needs float64
#include <vkcc/kernel.hpp>

VKCC_KERNEL void wide(double *x) { *x = __builtin_exp(*x); }
VKCC_KERNEL void single(float *x) { *x *= *x; }
