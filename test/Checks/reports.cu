// What the checks say, in a whole program.
// RUN: vkcc-nvcc --vkcc-check=all %s -o %t
// RUN: not %t race 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: not %t unwritten 2>&1 | FileCheck %s --check-prefix=UNWRITTEN
// RUN: not %t member 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: not %t past 2>&1 | FileCheck %s --check-prefix=LOADED
// RUN: not %t freed 2>&1 | FileCheck %s --check-prefix=LOADED
// RUN: not %t stale 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: %t inside
#include <string>

// RACE-DAG: race: thread {{[0-9]+}} {{reads|writes}} 'tile', and thread {{[0-9]+}} {{reads|writes}} 'tile' at
// RACE-DAG: reports.cu:[[@LINE+1]]:
__device__ void put(int *to) { *to = threadIdx.x; }
__global__ void race(int *out) {
  __shared__ int tile[64];
  // RACE-DAG: called from 'race' at reports.cu:[[@LINE+1]]:
  put(&tile[threadIdx.x]);
  // RACE-DAG: reports.cu:[[@LINE+1]]:
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void unwritten(int *out) {
  __shared__ int half[64];
  if (threadIdx.x < 32)
    half[threadIdx.x] = 1;
  __syncthreads();
  // UNWRITTEN: reports.cu:[[@LINE+1]]:{{.*}} no thread has written this part of 'half'
  out[threadIdx.x] = half[threadIdx.x];
}

struct Row {
  int values[4], next;
};
// MEMBER: reports.cu:[[@LINE+1]]:{{.*}} write out of bounds of a member array of 4 elements
__global__ void member(Row *row) { row->values[threadIdx.x % 5] = 1; }

// LOADED: reports.cu:[[@LINE+1]]:{{.*}} write out of bounds, or of freed memory, through a loaded pointer
__global__ void follow(int **list, int by) { list[0][threadIdx.x + by] = 1; }

// STALE: reports.cu:[[@LINE+1]]:{{.*}} argument 'out' is null, freed or in no buffer
__global__ void fill(int *out) { out[threadIdx.x] = 1; }

int main(int, char **argv) {
  const std::string what = argv[1];
  int *numbers, **list;
  cudaMalloc(&numbers, 64 * sizeof(int));
  cudaMalloc(&list, sizeof numbers);
  cudaMemcpy(list, &numbers, sizeof numbers, cudaMemcpyDefault);
  if (what == "freed" || what == "stale")
    cudaFree(numbers);
  if (what == "race")
    race<<<1, 64>>>(numbers);
  else if (what == "unwritten")
    unwritten<<<1, 64>>>(numbers);
  else if (what == "member")
    member<<<1, 64>>>(reinterpret_cast<Row *>(numbers));
  else if (what == "stale")
    fill<<<1, 64>>>(numbers);
  else
    follow<<<1, 64>>>(list, what == "past");
  return cudaDeviceSynchronize() != cudaSuccess;
}
