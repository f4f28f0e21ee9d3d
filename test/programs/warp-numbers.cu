// Shuffles pair across a branch on a warp's number, also in blocks whose rows are not whole warps.
// RUN: vkcc-nvcc %s -o %t && %t | FileCheck %s
// CHECK-COUNT-5: : 0 wrong
#include <cstdio>
#include <vector>

constexpr unsigned blocks = 3, threads = 96;

__host__ __device__ bool is_odd(unsigned block, unsigned width, unsigned x, unsigned y) {
  const int column = block * width + x;
  return (column / 32 + y + (x < 64)) % 2;
}

__global__ void exchange(unsigned *out) {
  const unsigned id = blockIdx.x * threads + threadIdx.y * blockDim.x + threadIdx.x;
  if (is_odd(blockIdx.x, blockDim.x, threadIdx.x, threadIdx.y))
    out[id] = __shfl_xor_sync(~0U, 3 * id, 16) + 1;
  else
    out[id] = 7 * __shfl_xor_sync(~0U, 5 * id, 17);
}

int main() {
  std::vector<unsigned> got(blocks * threads);
  unsigned *out;
  cudaMalloc(&out, got.size() * sizeof *out);
  for (const unsigned width : {96, 48, 32, 16, 3}) {
    exchange<<<blocks, dim3(width, threads / width)>>>(out);
    cudaMemcpy(got.data(), out, got.size() * sizeof *out, cudaMemcpyDeviceToHost);
    const auto odd = [&](unsigned id) {
      return is_odd(id / threads, width, id % width, id % threads / width);
    };
    const auto offered = [&](unsigned id) { return (odd(id) ? 3 : 5) * id; };
    int wrong = 0;
    for (unsigned id = 0; id < got.size(); ++id)
      wrong += got[id] != (odd(id) ? offered(id ^ 16) + 1 : 7 * offered(id ^ 17));
    std::printf("width %u: %d wrong\n", width, wrong);
  }
}
