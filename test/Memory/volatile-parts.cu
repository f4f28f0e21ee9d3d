// A warp stays in step at volatile stores to parts of shared words, however they are made.
// REQUIRES: lavapipe26
// RUN: vkcc %s -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --workgroup 32 --shared 128 -- out:2
// RUN: %lavapipe26 %{run} | FileCheck %s
// RUN: %lavapipe26 env VKCC_DISABLE=shared-views %{run} | FileCheck %s
// RUN: vkcc %s --profile=baseline -o %t.spv && %{run} | FileCheck %s
// CHECK: right = [32, 32]

__global__ void rotate(unsigned *right) {
  extern __shared__ unsigned words[];
  volatile unsigned short *parts = reinterpret_cast<unsigned short *>(words);
  const unsigned own = threadIdx.x, before = (own + 31) % 32;
  words[own] = 0x20002 * own + 0x20001;
  __syncthreads();
  parts[own] = parts[before];
  const unsigned moved = parts[before];
  parts[own] = 0;
  atomicAdd(right, moved == (own + 30) % 32 + 1);
  atomicAdd(right + 1, parts[before] == 0);
}
