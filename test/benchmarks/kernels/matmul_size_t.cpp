// The naive matrix multiplication with size_t for every index, and no other 64-bit arithmetic.
#include "../benchmark.hpp"

#include <cstddef>

#ifdef KERNEL
KERNEL void matmul_size_t(const float *a, const float *b, float *c, std::size_t n) {
  std::size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  std::size_t col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || col >= n)
    return;
  float sum = 0.0f;
  for (std::size_t k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}
#else
#include "../matrix_product.hpp"

BENCHMARK(matmul_size_t) {
  const int n = problem.size(2048, 70);
  const int blocks = bench::divide_up(n, 16);
  bench::matrix_product<std::size_t>(problem, n, {blocks, blocks}, {16, 16});
}
#endif
