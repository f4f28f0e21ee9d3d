// The kinds of variable that a kernel may have. The kernels check themselves.
// RUN: vkcc-nvcc --vkcc-verify-each %s -o %t && %t
// RUN: vkcc-nvcc -rdc=true %s -o %t.linked && %t.linked
// RUN: %if lavapipe22 %{ %lavapipe22 %t %}
// RUN: %if swiftshader %{ %swiftshader %t %}
// RUN: not %t overflow 2>&1 | grep "storage.cu:.*pass the limit of 4096 bytes"
#include "Inputs/show.h"

#include <alloca.h>
#include <cassert>
#include <random>

__host__ __device__ int ticket() {
  static int next = 5;
  return next++;
}
__global__ void statics(int launch) {
  static int launches;
  assert(launches++ == launch && ticket() == 5 + launch);
}

__device__ const short primes[] = {2, 3, 5, 7};
using Operation = int (*)(int);
__device__ int twice(int x) { return 2 * x; }
__device__ int prime(int x) { return primes[x]; }
struct Named {
  int number;
  Operation operation;
};
__device__ Operation first = twice;
__constant__ Named named[] = {{9, prime}, {4, twice}};
__global__ void call(Operation given, Named other) {
  assert(given(3) == 6 && other.operation(3) == 7 && other.number == 9 && first(1) == 3);
}

/// Each thread has 40 KiB.
__global__ void large(int stride) {
  const int own = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  int numbers[8192];
  char letters[8192];
  for (int i = own % stride; i < 8192; i += stride)
    numbers[i] = own + i, letters[i] = char(own);
  __syncthreads();
  for (int i = own % stride; i < 8192; i += stride)
    assert(numbers[i] == own + i && letters[i] == char(own));
}

struct Table {
  int values[6000];
};
__global__ void look_up(const __grid_constant__ Table table) {
  assert(table.values[threadIdx.x * 599] == int(threadIdx.x));
}

__device__ int sum_of(int count) {
  int *numbers = static_cast<int *>(alloca(count * sizeof(int))), sum = 0;
  for (int i = 0; i < count; ++i)
    numbers[i * 7 % count] = i;
  for (int i = 0; i < count; ++i)
    sum += numbers[i];
  return sum;
}
__global__ void variable_size(int count) {
  for (int round = 0; round < 20; ++round)
    assert(sum_of(count) == count * (count - 1) / 2);
}

struct Draws {
  float uniform, normal;
  double fine;
};
__host__ __device__ Draws draw(unsigned seed) {
  std::minstd_rand engine(seed);
  return {std::uniform_real_distribution<float>(1, 2)(engine),
          std::normal_distribution<float>()(engine),
          std::uniform_real_distribution<double>()(engine)};
}
__global__ void distributions(unsigned seed, Draws host) {
  const Draws own = draw(seed);
  assert(own.uniform == host.uniform && fabsf(own.normal - host.normal) < 1e-5f);
  assert(fabs(own.fine - host.fine) < 1e-15);
}

int main(int argc, char **) {
  if (ticket() != 5)
    return 1;
  statics<<<1, 1>>>(0);
  statics<<<1, 1>>>(1);

  short copy[4] = {};
  OK(cudaMemcpyFromSymbol(copy, primes, sizeof copy));
  if (copy[3] != 7 || cudaMemcpyToSymbol(primes, copy, sizeof copy) != cudaErrorInvalidSymbol)
    return 2;
  Operation operation = nullptr;
  Named other{};
  OK(cudaMemcpyFromSymbol(&operation, first, sizeof operation));
  OK(cudaMemcpyFromSymbol(&other, named, sizeof other));
  OK(cudaMemcpyToSymbol(first, &other.operation, sizeof operation));
  call<<<1, 1>>>(operation, other);

  large<<<dim3(5, 7), 16>>>(97);
  static Table table;
  for (int i = 0; i < 10; ++i)
    table.values[i * 599] = i;
  look_up<<<1, 10>>>(table);
  variable_size<<<1, 4>>>(argc > 1 ? 1025 : 100);
  distributions<<<1, 1>>>(12345, draw(12345));
  OK(cudaDeviceSynchronize());
}
