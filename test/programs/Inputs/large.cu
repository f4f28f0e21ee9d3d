// A buffer of 5 GiB, which only a GPU has. docs/testing.md says how to run this.
#include "show.h"

constexpr size_t count = (size_t(5) << 30) / sizeof(unsigned) + 3;

__global__ void number(unsigned *values) {
  for (size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x; i < count;
       i += gridDim.x * size_t(blockDim.x))
    values[i] += unsigned(i * 7);
}

__global__ void check(unsigned *const *table, unsigned long long *wrong) {
  const unsigned *last = *table + count - 1;
  for (size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x; i < count;
       i += gridDim.x * size_t(blockDim.x))
    if (*(last - i) != unsigned((count - 1 - i) * 7) + 0x01010101)
      atomicAdd(wrong, 1);
}

int main() {
  unsigned *first = zeros<unsigned>(count), *second = zeros<unsigned>(count),
           **table = zeros<unsigned *>(1), last = 0;
  unsigned long long *wrong = zeros<unsigned long long>(1), mistakes = 0;
  OK(cudaMemset(first, 1, count * sizeof(unsigned)));
  number<<<4096, 256>>>(first);
  OK(cudaMemcpy(second, first, count * sizeof(unsigned), cudaMemcpyDeviceToDevice));
  OK(cudaMemcpy(table, &second, sizeof second, cudaMemcpyHostToDevice));
  check<<<4096, 256>>>(table, wrong);
  OK(cudaMemcpy(&last, second + count - 1, sizeof last, cudaMemcpyDeviceToHost));
  OK(cudaMemcpy(&mistakes, wrong, sizeof mistakes, cudaMemcpyDeviceToHost));
  VALUE(mistakes);
  VALUE(last == unsigned((count - 1) * 7) + 0x01010101);
  return mistakes != 0 || last != unsigned((count - 1) * 7) + 0x01010101;
}
