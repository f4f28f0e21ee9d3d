// Every way to launch, with every kind of parameter.
// RUN: vkcc-nvcc %s -o %t && %t | diff %recorded/launches.txt -
// RUN: env VKCC_DISABLE=float64 %t | diff %recorded/launches.txt -
// RUN: env VKCC_DISABLE=small-buffers %t | diff %recorded/launches.txt -
// RUN: vkcc-nvcc %s -rdc=true -O2 -std=c++14 -o %t.rdc && %t.rdc | diff %recorded/launches.txt -
#include "Inputs/show.h"

#include <cuda_fp16.h>

#include <cmath>

struct Empty {};
struct Mixed {
  char letter;
  double weight;
  short counts[40];
  const int *extra;
};
struct Counted {
  __host__ __device__ Counted(int start) : value(start) {}
  __host__ __device__ Counted(const Counted &other) : value(other.value) {}
  __host__ __device__ ~Counted() {}
  int value;
};

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return -1;
#endif
}

/// No kernel reaches it.
__device__ unsigned lane_by_ptx() {
  unsigned long long wide;
  asm("mov.u64 %0, %%clock64;" : "=l"(wide));
  return wide;
}

__global__ void mixed(double *out, bool flag, Empty, Mixed m, float4 v, __half h, Counted c) {
  out[0] = m.letter + m.weight + m.counts[39] + *m.extra;
  out[1] = flag ? v.w : v.x;
  out[2] = __half2float(h) + c.value;
  out[3] = side();
  out[4] = m.weight + 1e-12 - m.weight > 0;
}

template <class T, int N> __global__ void fill(T *out) { out[threadIdx.x] = T(N) / 2; }
template <> __global__ void fill<int, 0>(int *out) { out[threadIdx.x] = -1; }
template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }
__global__ void overloaded(int *out) { *out = 1; }
__global__ void overloaded(int *out, int value) { *out = value; }
extern "C" __global__ void plain(int *out, int value) { *out += value; }
namespace {
__global__ void __launch_bounds__(64) bounded(int *out) { *out = blockDim.x; }
} // namespace

__global__ void shape(int *out) {
  extern __shared__ int cells[];
  const int index = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  cells[index] = index;
  __syncthreads();
  if (index == 0)
    atomicAdd(out, cells[blockDim.x * blockDim.y * blockDim.z - 1] *
                       (1 + blockIdx.x + 10 * blockIdx.y + 100 * blockIdx.z));
}

__global__ void greet(int number, float share) {
  printf("%s %d has %.2f\n", "thread", number, share);
}

struct List {
  int value;
  List *next;
};
__global__ void walk(const List *list, int *out) {
  for (*out = 0; list; list = list->next)
    *out += list->value;
}

/// Launches before main.
struct Early {
  Early() {
    int *out = zeros<int>(1);
    overloaded<<<1, 1>>>(out, 42);
    print_device("before main", out, 1);
  }
} early;

template <class T> void lambdas(T *out, T step) {
  for_each<<<1, 4>>>([=] __device__(int i) { out[i] = i * step; });
  for_each<<<1, 2>>>([=] __device__(int i) { out[i] += 100; });
  const auto both = [=] __host__ __device__(int i) { return i * step; };
  for_each<<<1, 1>>>([=] __device__(int) { out[3] = both(7); });
  print_device("lambdas", out, 4);
  VALUE(both(2));
}

int main() {
  int *out = zeros<int>(4), value = 3;
  double *reals = zeros<double>(5);
  Mixed m = {'a', 0.5, {}, out};
  m.counts[39] = 1000;
  overloaded<<<1, 1>>>(out);
  mixed<<<1, 1>>>(reals, true, {}, m, make_float4(1, 2, 3, 4), __float2half(1.5F), Counted(10));
  print_device("mixed", reals, 5);
  VALUE(side());
  print("on the host",
        std::vector<float>{rsqrtf(4), float(min(2, 3)), float(sinpi(0.5)),
                           __half2float(__float2half(0.1F) * __float2half(3))}
            .data(),
        4);

  fill<double, 3><<<1, 2>>>(reals);
  // clang-format off
  fill<int, 0> << <1, 4 >> > (out);
  // clang-format on
  void (*pointer)(int *) = fill<int, 8>;
  pointer<<<1, 2>>>(out);
  print_device("double", reals, 2);
  print_device("int", out, 4);
  lambdas(out, 2);
  lambdas(reals, 0.25);

  void *arguments[] = {&out, &value};
  cudaLaunchConfig_t config = {};
  config.gridDim = config.blockDim = 1;
  OK(cudaLaunchKernel(reinterpret_cast<void *>(plain), 1, 1, arguments, 0, 0));
  OK(cudaLaunchKernel(plain, 1, 1, arguments));
  OK(cudaLaunchKernelEx(&config, plain, out, 1000.5));
  OK(cudaLaunchCooperativeKernel(plain, 1, 1, arguments));
  // The argument of one launch makes another.
  plain<<<1, 1>>>(out, (plain<<<1, 1>>>(out + 1, 5), 20000));
  print_device("by address", out, 2);

  OK(cudaMemset(out, 0, sizeof(int)));
  shape<<<dim3(2, 3, 2), dim3(4, 2, 3), 24 * sizeof(int)>>>(out);
  print_device("shape", out, 1);

  List *lists = zeros<List>(3), host[3] = {{1, lists + 2}, {20, nullptr}, {300, lists + 1}};
  OK(cudaMemcpy(lists, host, sizeof host, cudaMemcpyHostToDevice));
  walk<<<1, 1>>>(lists, out);
  print_device("list", out, 1);

  cudaFuncAttributes attributes;
  int grid = 0, block = 0, resident = 0;
  OK(cudaFuncGetAttributes(&attributes, bounded));
  VALUE(attributes.maxThreadsPerBlock);
  VALUE(attributes.ptxVersion);
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, bounded, block, 0));
  VALUE(block == 64 && grid > 0 && resident > 0);
  OK(cudaFuncSetCacheConfig(bounded, cudaFuncCachePreferL1));

  cudaDeviceProp properties;
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
  VALUE(value == properties.multiProcessorCount && value > 0);
  VALUE(properties.warpSize);
  VALUE(properties.maxThreadsPerBlock);
  VALUE(properties.maxGridSize[1]);

  std::fflush(stdout);
  greet<<<1, 1>>>(7, 0.25F);
  OK(cudaDeviceSynchronize());
  std::puts("done");
}
