// A sum: a grid-stride loop, then a tree in shared memory, then one atomic per block.
#include "../benchmark.hpp"

constexpr int block = 256;

#ifdef KERNEL
KERNEL void reduction(const float *in, float *total, int n) {
  __shared__ float partial[block];
  int t = threadIdx.x;
  float sum = 0.0f;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  partial[t] = sum;
  __syncthreads();
  for (int stride = block / 2; stride > 0; stride >>= 1) {
    if (t < stride)
      partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0)
    atomicAdd(total, partial[0]);
}
#else
#include <numeric>

BENCHMARK(reduction) {
  const int n = problem.size(1 << 26, 10'000);
  const auto in = problem.random<float>(n, 0, 1);
  const auto total = problem.zeros<float>(1);
  problem.launch({problem.size(2048, 7)}, {block}, in, total, n);
  problem.expect(total, [=](int) { return std::accumulate(in.begin(), in.end(), 0.0); }, 1e-5);
}
#endif
