// The naive matrix multiplication with size_t for every index, and no other 64-bit arithmetic.

__global__ void matmul_size_t(const float *a, const float *b, float *c, size_t n) {
  size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  size_t col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || col >= n)
    return;
  float sum = 0.0f;
  for (size_t k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}
