// A loop with a watched access is not unrolled, since compiling the copies would take minutes.
// RUN: vkcc --check=race %s --emit=llvm -o - | sed '/^}/q' | grep -c fmul | grep -x 1
// RUN: vkcc %s --emit=llvm -o - | sed '/^}/q' | grep -c fmul | grep -x 63
__global__ void product(float *x) {
  __shared__ float all[64];
  all[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  float result = all[0];
#pragma unroll
  for (int i = 1; i < 64; ++i)
    result *= all[i];
  x[threadIdx.x] = result;
}
