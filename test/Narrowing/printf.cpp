// RUN: vkcc %s %{narrow} -w -o %t.spv
// RUN: vkcc-run %t.spv --threads 1 --workgroup 1 --disable float64,int64 -- 2.5 -7 4000000000 \
// RUN:   | FileCheck %s
// CHECK: 1.250 -7 4000000000 ee6b2800 0.5
#include <vkcc/kernel.hpp>

VKCC_KERNEL void show(double x, long i, unsigned long u) {
  printf("%.3f %ld %lu %lx %g\n", x / 2, i, u, u, 0.5F);
}
