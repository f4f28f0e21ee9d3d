// Matrix multiplication with one thread per result, straight from global memory.
#include "../benchmark.hpp"

#ifdef KERNEL
KERNEL void matmul_naive(const float *a, const float *b, float *c, int n) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n && col < n) {
    float sum = 0.0f;
    for (int k = 0; k < n; k++)
      sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
  }
}
#else
#include "../matrix_product.hpp"

BENCHMARK(matmul_naive) {
  const int n = problem.size(2048, 70);
  const int blocks = bench::divide_up(n, 16);
  bench::matrix_product(problem, n, {blocks, blocks}, {16, 16});
}
#endif
