// An ordinary CUDA program: it adds up a million numbers, and checks the sum.
#include <cstdio>
#include <numeric>
#include <vector>

__global__ void sum(const unsigned *values, unsigned *total, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(total, values[i]);
}

int main() {
  const unsigned n = 1000000;
  std::vector<unsigned> values(n);
  for (unsigned i = 0; i < n; ++i)
    values[i] = i % 100;

  unsigned *on_device, total = 0;
  cudaMalloc(&on_device, (n + 1) * sizeof(unsigned));
  cudaMemcpy(on_device, values.data(), n * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaMemset(on_device + n, 0, sizeof(unsigned));
  sum<<<(n + 255) / 256, 256>>>(on_device, on_device + n, n);
  cudaMemcpy(&total, on_device + n, sizeof total, cudaMemcpyDeviceToHost);
  cudaFree(on_device);

  std::printf("sum = %u (%s)\n", total, cudaGetErrorString(cudaGetLastError()));
  return total == std::accumulate(values.begin(), values.end(), 0U) ? 0 : 1;
}
