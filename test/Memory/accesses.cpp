// The shapes that drivers run fastest: typed arrays with 32-bit indices, and no test of a tag.
// RUN: vkcc %s --emit=llvm -o - | FileCheck %s
#include <vkcc/kernel.hpp>

// CHECK-DAG: = external global [24 x float]
// CHECK-DAG: = external global [40 x i32]
VKCC_KERNEL void elements(float *x, unsigned i, unsigned j) {
  VKCC_SHARED float typed[24];
  VKCC_SHARED union {
    float real;
    unsigned char byte;
  } mixed[40];
  typed[i] = mixed[i].real = x[0];
  vkcc::barrier();
  x[1] = typed[j] + mixed[j].byte;
}

// CHECK-LABEL: define {{.*}} @two_buffers(
// CHECK-NOT: {{br i1| i64 }}
// CHECK: call void @vkcc.store{{.*}}(ptr null, i32 %{{.*}}, i32 %{{.*}}, i32 %{{.*}}, i32 4, i32 4,
// CHECK-NEXT: ret void
VKCC_KERNEL void two_buffers(float *a, float *b, bool first) {
  (first ? a : b)[vkcc::global_id(0)] = 1;
}

// CHECK-LABEL: define {{.*}} @two_spaces(
// CHECK: br i1
// CHECK-DAG: call void @vkcc.store{{.*}}(ptr null,
// CHECK-DAG: call void @vkcc.store{{.*}}(ptr @
VKCC_KERNEL void two_spaces(float *a, bool first) {
  VKCC_SHARED float b[8];
  (first ? a : b)[vkcc::global_id(0)] = 1;
}
