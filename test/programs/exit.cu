// Work that is left at the exit runs, and the program's destructors can still use the device.
// RUN: vkcc-nvcc %s -o %t && env MESA_SHADER_CACHE_DISABLE=true %t | FileCheck %s
// RUN: %if lavapipe22 %{ %lavapipe22 MESA_SHADER_CACHE_DISABLE=true %t | FileCheck %s %}
// CHECK: left running
// CHECK-NEXT: at the end: 5
#include "Inputs/show.h"

struct Owner {
  int *value = zeros<int>(1);
  ~Owner() { print_device("at the end", value, 1); }
} owner;

__global__ void leave(int *value) {
  *value = 5;
  printf("left running\n");
}

int main() { leave<<<1, 1>>>(owner.value); }
