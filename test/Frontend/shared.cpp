// RUN: not vkcc %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vkcc/kernel.hpp>

struct Counter {
  int count = 0;
};

VKCC_KERNEL void sum(int *out) {
  VKCC_SHARED Counter not_constructed;
  // CHECK: :[[@LINE+1]]:19: error: a shared variable starts with no value
  VKCC_SHARED int total = 0;
  *out = total + not_constructed.count;
}
