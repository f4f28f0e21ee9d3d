// The first warp waits for the second, so no barrier may be added before the store.
// RUN: vkcc --verify-each %s --emit=llvm -o - | not grep @board
// RUN: vkcc %s -o %t.spv
// RUN: timeout 60 vkcc-run %t.spv --groups 1 --workgroup 64 -- [0,3,0] | grep -Fx "x = [1, 3, 96]"

__global__ void waits(int *x) {
  if (threadIdx.x < 32) {
    while (atomicAdd(x, 0) == 0) {
    }
    return;
  }
  const int rounds = x[1];
  if (threadIdx.x == 32)
    atomicExch(x, 1);
  for (int round = 0; round < rounds; ++round) {
    atomicAdd(x + 2, 1);
    __syncthreads();
  }
}
