// RUN: vkcc %s %{narrow} -Rnarrow -w -o %t.spv 2>&1 | FileCheck %s
// RUN: vkcc %s -Wdouble-literal -o %t.spv 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LITERAL --implicit-check-not=warning:
// RUN: vkcc %s -Wall -Werror -o %t.spv
#include <vkcc/kernel.hpp>

struct Pair {
  double value;
  int key;
};

// CHECK-DAG: :[[@LINE+1]]:1: remark: narrowed 'Pair' in parameter 'pairs' from 16 to 8 bytes [-Rnarrow]
VKCC_KERNEL void mix(Pair *pairs, long *count, float *x) {
  pairs->value *= 2.5; // CHECK-DAG: :[[@LINE]]:{{.*}}remark: narrowed double to float
  *count += 1;         // CHECK-DAG: :[[@LINE]]:{{.*}}remark: narrowed 64-bit integer arithmetic
  // LITERAL: :[[@LINE+1]]:{{.*}}warning: a double literal{{.*}}[-Wdouble-literal]
  x[0] = x[0] * 0.1;
  x[1] *= 0.1F;
  x[2] = 0.1;
}
