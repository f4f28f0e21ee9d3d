// A kernel may use CUDA's 48 KiB of shared memory on devices that have 32.
// RUN: vkcc-nvcc --vkcc-verify-each %s -o %t && %t
// RUN: %if lavapipe22 %{ %lavapipe22 %t %}
// RUN: %if swiftshader %{ %swiftshader %t %}
#include "Inputs/show.h"

#include <cassert>

template <int Count> __global__ void reverse(int *totals) {
  __shared__ float values[Count];
  __shared__ int total;
  const int block = blockIdx.y * gridDim.x + blockIdx.x;
  total = 0;
  for (int i = threadIdx.x; i < Count; i += blockDim.x)
    values[i] = float(block + i);
  __syncthreads();
  for (int i = threadIdx.x; i < Count; i += blockDim.x)
    assert(values[Count - 1 - i] == float(block + Count - 1 - i));
  atomicAdd(&total, __shfl_xor_sync(~0U, block, 1));
  __syncthreads();
  if (threadIdx.x == 0)
    totals[block] += total;
}

int main() {
  int *totals = zeros<int>(30), last = 0;
  reverse<12000><<<dim3(10, 3), 64>>>(totals);
  // This one fits, but not with the memory of emulated warps.
  reverse<8100><<<dim3(10, 3), 64>>>(totals);
  OK(cudaMemcpy(&last, totals + 29, sizeof last, cudaMemcpyDefault));
  return last != 2 * 64 * 29;
}
