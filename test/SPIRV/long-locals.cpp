// The host may lengthen a local array of middle size, and no other.
// RUN: vkcc %s -o %t.spv
// RUN: spirv-opt --set-spec-const-default-value "17:1" --freeze-spec-const \
// RUN:   --fold-spec-const-op-composite %t.spv -o - | spirv-dis | FileCheck %s -DMIDDLE=72
// RUN: spirv-opt --freeze-spec-const --fold-spec-const-op-composite %t.spv -o - | spirv-dis \
// RUN:   | FileCheck %s -DMIDDLE=17
#include <vkcc/kernel.hpp>

template <int Length> int shuffled(const int *order) {
  int values[Length];
  for (int i = 0; i < Length; ++i)
    values[order[i]] = i;
  return values[order[Length]];
}

// CHECK-DAG: OpTypeArray %uint %uint_16{{(_.*)?$}}
// CHECK-DAG: OpTypeArray %uint %uint_[[MIDDLE]]{{(_.*)?$}}
// CHECK-DAG: OpTypeArray %uint %uint_90{{(_.*)?$}}
VKCC_KERNEL void k(const int *order, int *out) {
  *out = shuffled<16>(order) + shuffled<17>(order) + shuffled<90>(order);
}
