// The clock runs, and a kernel can wait for it.
// REQUIRES: lavapipe26
// RUN: vkcc-nvcc --vkcc-verify-each %s -o %t && %lavapipe26 %t
// RUN: %lavapipe26 VKCC_DISABLE=clock not %t 2>&1 | grep "error:.*clock"
#include "Inputs/show.h"

#include <cassert>

__global__ void pause_for(long long ticks) {
  const long long start = clock64();
  unsigned low = 0;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(low));
  while (clock64() - start < ticks) {
  }
  assert(clock() - start >= ticks && low - unsigned(start) <= unsigned(clock64() - start));
}

int main() {
  pause_for<<<1, 1>>>(100000);
  OK(cudaGetLastError());
  OK(cudaDeviceSynchronize());
}
