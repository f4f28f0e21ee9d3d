// --check=bounds names what was overrun, and the line.
// RUN: vkcc %s --check=bounds -o %t.spv
// RUN: vkcc-run %t.spv --threads 1 -- [1,2,3] 2 3 > %t
// RUN: not vkcc-run %t.spv --threads 1 -- [1,2,3] 3 0 >> %t 2>&1
// RUN: not vkcc-run %t.spv --threads 1 -- [1,2,3] -1 0 >> %t 2>&1
// RUN: not vkcc-run %t.spv --threads 1 -- [1,2,3] 0 4 >> %t 2>&1
// RUN: FileCheck %s < %t
#include <vkcc/kernel.hpp>

VKCC_KERNEL void copy(int *data, int i, int j) {
  int local[4] = {};
  local[3] = data[i];
  data[0] = local[j];
}
// CHECK: data = [3, 2, 3]
// CHECK: bounds.cpp:[[@LINE-4]]:{{.*}}'data', index 3
// CHECK: bounds.cpp:[[@LINE-5]]:{{.*}}'data', index -1
// CHECK: bounds.cpp:[[@LINE-5]]:{{.*}}out of bounds of a local array
