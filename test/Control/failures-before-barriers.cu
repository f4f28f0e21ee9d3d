// An invocation that fails is led through the barriers of its own branch, with no loop of rounds.
// RUN: vkcc --verify-each %s --emit=llvm -o - | not grep waiting
// RUN: vkcc --verify-each %s -o %t.spv
// RUN: vkcc-run %t.spv --groups 2 --workgroup 4 -- [1,2,3,4,5,6,7,8] 99 \
// RUN:   | grep -Fx "x = [2, 1, 4, 3, 70, 80, 50, 60]"
// RUN: not vkcc-run %t.spv --groups 2 --workgroup 4 -- [1,2,3,4,5,6,7,8] 7 2>&1 | FileCheck %s
// CHECK: value != bad {{.*}} invocation 6,
#include <cassert>

__global__ void reverse(int *x, int bad) {
  __shared__ int tile[4];
  const unsigned own = threadIdx.x;
  int value = x[blockIdx.x * 4 + own];
  if (blockIdx.x == 0) {
    tile[own] = value;
    __syncthreads();
    value = tile[own ^ 2];
  } else {
    if (own != 0)
      assert(value != bad);
    tile[own] = value * 10;
    __syncthreads();
    value = tile[own ^ 1];
  }
  __syncthreads();
  tile[own] = value;
  __syncthreads();
  x[blockIdx.x * 4 + own] = tile[3 - own];
}
