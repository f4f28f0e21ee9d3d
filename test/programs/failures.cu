// A kernel's failure reaches every later call.
// RUN: vkcc-nvcc %s -DASSERTION -o %t && %t 2> %t.log | diff %recorded/assertion.txt -
// RUN: grep -c . %t.log | grep -x 1 && grep "failures.cu:10:.*threadIdx.x != 3" %t.log
// RUN: vkcc-nvcc %s -o %t && %t | diff %recorded/trap.txt -
#include "Inputs/show.h"
#include <cassert>

__global__ void fail() {
#ifdef ASSERTION
  assert(threadIdx.x != 3);
#else
  __trap();
#endif
}

int main() {
  int *values = zeros<int>(1), host = 0;
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  fail<<<1, 8>>>();
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaMemcpy(&host, values, sizeof host, cudaMemcpyDeviceToHost));
  SHOW(cudaMalloc(&values, 4));
  SHOW(cudaEventRecord(event));
  SHOW(cudaStreamQuery(0));
  SHOW(cudaGetDeviceCount(&host));
  fail<<<1, 1>>>();
  SHOW(cudaGetLastError());
}
