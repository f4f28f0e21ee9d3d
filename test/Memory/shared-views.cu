// Bytes and shorts beside words in shared memory. A device with views stores them directly.
// REQUIRES: lavapipe26
// RUN: vkcc %s -o %t.spv
// RUN: vkcc %s --emit=asm | FileCheck %s --check-prefix=NAMES
// DEFINE: %{run} = vkcc-run %t.spv --groups 2 --workgroup 4 --shared 40 -- out:4
// RUN: %lavapipe26 %{run} | FileCheck %s
// RUN: %lavapipe26 env VKCC_DISABLE=shared-views %{run} | FileCheck %s
// NAMES-DAG: OpName {{.*}} "view.byte"
// NAMES-DAG: OpName {{.*}} "view.short"
// CHECK: out = [67305985, 197610, 459756, 336]

__global__ void mixed(unsigned *out) {
  extern __shared__ unsigned words[];
  __shared__ unsigned char odd[7];
  __shared__ double totals[3];
  const unsigned own = threadIdx.x;
  words[own] = ~0U;
  odd[own] = 10 * own;
  totals[own % 3] = 100;
  __syncthreads();
  reinterpret_cast<unsigned char *>(words)[own] = own + 1;
  reinterpret_cast<unsigned short *>(words + 1)[own] = own % 2 != 0 ? 2 * own + 1 : 1002 + own;
  __syncthreads();
  out[own] = own < 3 ? words[own] : 3 * totals[blockIdx.x] + odd[own] + 6;
}
