// Managed memory has one pointer for the host and the device. The values follow from the source.
// RUN: vkcc-nvcc %s -o %t && %t | FileCheck %s
// RUN: vkcc-nvcc %s -O2 -rdc=true -o %t && %t | FileCheck %s
// RUN: %if lavapipe22 %{ %lavapipe22 %t | FileCheck %s %}
#include "Inputs/show.h"

struct Node {
  int value;
  Node *next;
};

__managed__ int total = 1000;
__device__ __managed__ float table[4] = {1, 2, 3, 4};

__global__ void visit(Node *first, int &count) {
  for (Node *node = first; node; node = node->next, ++count)
    total += node->value *= table[count];
}

int main() {
  Node *first = nullptr;
  int *count = nullptr;
  OK(cudaMallocManaged(&count, sizeof(int)));
  OK(cudaMemset(count, 0, sizeof(int)));
  for (const int value : {300, 20, 1}) {
    Node *added = nullptr;
    OK(cudaMallocManaged(&added, sizeof(Node)));
    *added = {value, first};
    first = added;
  }
  table[2] = 10;
  OK(cudaMemAdvise(first, sizeof(Node), cudaMemAdviseSetReadMostly, 0));
  OK(cudaMemPrefetchAsync(first, sizeof(Node), 0));
  visit<<<1, 1>>>(first, *count);
  OK(cudaDeviceSynchronize());
  // CHECK: 3 nodes, total 4041, last 3000
  std::printf("%d nodes, total %d, last %d\n", *count, total, first->next->next->value);

  // CHECK-NEXT: by symbol: 1 2 10 4
  float copy[4];
  OK(cudaMemcpyFromSymbol(copy, table, sizeof copy));
  print("by symbol", copy, 4);

  // CHECK-NEXT: = 1
  // CHECK-NEXT: cudaErrorInvalidValue
  cudaPointerAttributes found;
  OK(cudaPointerGetAttributes(&found, &total));
  VALUE(found.type == cudaMemoryTypeManaged && found.devicePointer == found.hostPointer);
  SHOW(cudaMemPrefetchAsync(zeros<int>(1), 4, 0));
  OK(cudaFree(first));
}
