// Blocks that wait for each other finish, or fail. They never hang.
// RUN: vkcc-nvcc --vkcc-verify-each %s -o %t && timeout 60 %t
// RUN: %if lavapipe22 %{ %lavapipe22 timeout 60 %t %}
// RUN: %if swiftshader %{ %swiftshader timeout 60 %t %}
// RUN: not timeout 60 %t plain 2>&1 | grep "a grid-wide 'sync' needs a cooperative launch"
// RUN: %if lavapipe26 %{ %lavapipe26 not timeout 60 %t failing 2>&1 | grep "assertion failed: blockIdx.x != failing" %}
// RUN: %if lavapipe26 %{ %lavapipe26 VKCC_DISABLE=forward-progress not timeout 60 %t backwards 2>&1 | grep "waits for a later one" %}
#include "Inputs/show.h"

#include <cassert>
#include <cooperative_groups.h>
#include <string>

namespace cg = cooperative_groups;

/// Each block passes a number on to the next, many times.
__global__ void rotate(int *values, unsigned failing) {
  const cg::grid_group grid = cg::this_grid();
  assert(blockIdx.x != failing);
  if (threadIdx.x == 0)
    return;
  const unsigned rank = grid.thread_rank(), next = (rank + blockDim.x) % grid.size();
  for (int round = 0; round < 50; ++round) {
    const int own = values[rank];
    assert(own == round);
    grid.sync();
    values[next] = own + 1;
    grid.sync();
  }
}

__global__ void uncooperative() { assert(!cg::this_grid().is_valid()); }

__global__ void chain(volatile int *counts, int step) {
  const int own = blockIdx.y * gridDim.x + blockIdx.x + 1;
  int before = 0;
  while ((before = counts[own + step]) == 0) {
  }
  counts[own] = before + 1;
}

int main(int argc, char **argv) {
  const std::string mode = argc > 1 ? argv[1] : "";
  cudaDeviceProp device;
  int each = 0, one = 1, last = 0;
  OK(cudaGetDeviceProperties(&device, 0));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate, 8, 0));
  const int blocks = device.cooperativeLaunch ? each * device.multiProcessorCount : 1;
  int *values = zeros<int>(8 * blocks), *counts = zeros<int>(302);
  unsigned failing = mode == "failing" ? 0 : ~0U;
  void *arguments[] = {&values, &failing};
  if (cudaLaunchCooperativeKernel(rotate, blocks + 1, 8, arguments) !=
      cudaErrorCooperativeLaunchTooLarge)
    return 1;
  OK(cudaLaunchCooperativeKernel(rotate, blocks, 8, arguments));
  OK(cudaMemcpy(&last, values + 1, sizeof last, cudaMemcpyDefault));
  if (last != 50)
    return 2;
  if (mode == "plain")
    rotate<<<1, 8>>>(zeros<int>(8), failing);
  uncooperative<<<2, 2>>>();

  OK(cudaMemcpy(counts, &one, sizeof one, cudaMemcpyDefault));
  chain<<<dim3(100, 3), 1>>>(counts, mode == "backwards" ? 1 : -1);
  OK(cudaMemcpy(&last, counts + 300, sizeof last, cudaMemcpyDefault));
  return last != 301;
}
