// Host and kernel count together, or the launch fails.
// RUN: vkcc-nvcc %s -o %t && %t | grep -x "cudaSuccess: 300000"
// RUN: env VKCC_DISABLE=host-atomics %t > %t.log 2>&1 && FileCheck %s < %t.log
// CHECK: vkcc: error: kernel 'count' has _system atomics
// CHECK-NEXT: cudaErrorNotSupported: 200000
#include "Inputs/show.h"

__global__ void start(int *total) { atomicAdd(total, 100000); }
__global__ void count(int *total) { atomicAdd_system(total, 1); }

int main() {
  int *total = nullptr;
  OK(cudaMallocManaged(&total, sizeof(int)));
  *total = 0;
  start<<<1, 1>>>(total);
  OK(cudaDeviceSynchronize());
  count<<<1000, 100>>>(total);
  const cudaError_t launched = cudaGetLastError();
  for (int i = 0; i < 100000; ++i)
    __atomic_fetch_add(total, 1, __ATOMIC_RELAXED);
  OK(cudaDeviceSynchronize());
  std::printf("%s: %d\n", cudaGetErrorName(launched), *total);
}
