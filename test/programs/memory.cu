// Every kind of memory, and copies between them.
// RUN: vkcc-nvcc %s -o %t && %t | diff %recorded/memory.txt -
// RUN: env VKCC_DISABLE=float64,int64,addresses,storage8,storage16 %t | diff %recorded/memory.txt -
// RUN: %if lavapipe22 %{ %lavapipe22 %t | diff %recorded/memory.txt - %}
#include "Inputs/show.h"

#include <cstdint>
#include <numeric>

__constant__ int weights[4] = {1, 2, 3, 4};
__constant__ double scale;
__device__ int total = 100;
static __device__ short unused[3] = {7, 8, 9};
namespace inner {
template <class T> __device__ T seed = T(5);
} // namespace inner

__global__ void weigh(int *values) {
  values[threadIdx.x] =
      int(values[threadIdx.x] * weights[threadIdx.x % 4] * scale) + inner::seed<int>;
  atomicAdd(&total, values[threadIdx.x]);
}

__global__ void number_rows(char *base, size_t pitch) {
  reinterpret_cast<int *>(base + blockIdx.x * pitch)[threadIdx.x] += 100 * blockIdx.x;
}

__global__ void double_all(int *values) { values[threadIdx.x] *= 2; }

void linear() {
  int host[8];
  std::iota(host, host + 8, 1);
  int *a = zeros<int>(8), *b = zeros<int>(8);
  VALUE(reinterpret_cast<std::uintptr_t>(a) % 256);
  OK(cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(b + 1, a + 2, 3 * sizeof(int), cudaMemcpyDeviceToDevice));
  OK(cudaMemcpy(host, host + 4, 2 * sizeof(int), cudaMemcpyHostToHost));
  OK(cudaMemcpy(b + 6, host, 2 * sizeof(int), cudaMemcpyDefault));
  print_device("copies", b, 8);
  auto *bytes = zeros<unsigned char>(16);
  OK(cudaMemset(bytes + 1, 0x1ff, 13));
  OK(cudaMemset(bytes + 5, 3, 2));
  print_device("bytes", bytes, 16);
  OK(cudaFree(a));
  OK(cudaFree(b));

  std::vector<int> large(3 << 20), back(large.size());
  std::iota(large.begin(), large.end(), 0);
  a = zeros<int>(large.size());
  OK(cudaMemcpy(a, large.data(), large.size() * sizeof(int), cudaMemcpyHostToDevice));
  OK(cudaMemcpy(back.data(), a, large.size() * sizeof(int), cudaMemcpyDeviceToHost));
  VALUE(back == large);
  size_t available = 0, all = 0;
  OK(cudaMemGetInfo(&available, &all));
  VALUE(available > 0 && available < all);
}

void pitched() {
  int host[3][5], back[3][4] = {};
  std::iota(&host[0][0], &host[0][0] + 15, 0);
  char *rows = nullptr;
  size_t pitch = 0;
  OK(cudaMallocPitch(&rows, &pitch, sizeof back[0], 3));
  VALUE(pitch);
  OK(cudaMemcpy2D(rows, pitch, &host[0][1], sizeof host[0], sizeof back[0], 3,
                  cudaMemcpyHostToDevice));
  number_rows<<<3, 4>>>(rows, pitch);
  OK(cudaMemset2D(rows + pitch + 4, pitch, 0, 8, 2));
  OK(cudaMemcpy2D(rows, pitch, rows + 12, pitch, 4, 3, cudaMemcpyDeviceToDevice));
  OK(cudaMemcpy2DAsync(back, sizeof back[0], rows, pitch, sizeof back[0], 3,
                       cudaMemcpyDeviceToHost));
  OK(cudaDeviceSynchronize());
  print("2-D", &back[0][0], 12);

  unsigned char cube[3][3][4], part[2][2][4] = {};
  std::iota(&cube[0][0][0], &cube[0][0][0] + sizeof cube, 0);
  cudaPitchedPtr box;
  OK(cudaMalloc3D(&box, make_cudaExtent(4, 3, 3)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(cube, 4, 4, 3);
  copy.dstPtr = box;
  copy.extent = make_cudaExtent(4, 3, 3);
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
  OK(cudaMemset3D(box, 99, make_cudaExtent(2, 2, 2)));
  copy.srcPtr = box;
  copy.srcPos = make_cudaPos(1, 1, 1);
  copy.dstPtr = make_cudaPitchedPtr(part, 4, 4, 2);
  copy.dstPos = make_cudaPos(1, 0, 0);
  copy.extent = make_cudaExtent(3, 2, 2);
  copy.kind = cudaMemcpyDeviceToHost;
  OK(cudaMemcpy3D(&copy));
  print("3-D", &part[0][0][0], 16);
}

void symbols() {
  const int host[4] = {10, 20, 30, 40}, nine = 9;
  const double half = 0.5;
  int *values = zeros<int>(4), sum = 0;
  OK(cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice));
  OK(cudaMemcpyToSymbol(scale, &half, sizeof half));
  OK(cudaMemcpyToSymbolAsync(weights, &nine, sizeof nine, sizeof(int)));
  OK(cudaMemcpyToSymbol(inner::seed<int>, values, sizeof(int), 0, cudaMemcpyDeviceToDevice));
  weigh<<<1, 4>>>(values);
  OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
  print_device("weighed", values, 4);
  VALUE(sum);
  void *address = nullptr;
  size_t size = 0;
  OK(cudaGetSymbolSize(&size, unused));
  OK(cudaGetSymbolAddress(&address, unused));
  print_device("unused", static_cast<short *>(address), size / sizeof(short));
  OK(cudaGetSymbolAddress(&address, total));
  double_all<<<1, 1>>>(static_cast<int *>(address));
  OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
  VALUE(sum);
}

void describe(const char *title, const void *pointer) {
  cudaPointerAttributes found;
  OK(cudaPointerGetAttributes(&found, pointer));
  std::printf("%s: type %d, device %d, on the device %d, on the host %d\n", title, found.type,
              found.device, found.devicePointer != nullptr, found.hostPointer == pointer);
}

void host_memory() {
  int *pinned = nullptr, *alias = nullptr, *own = zeros<int>(4);
  OK(cudaHostAlloc(&pinned, 4 * sizeof(int), cudaHostAllocMapped));
  std::iota(pinned, pinned + 4, 1);
  OK(cudaHostGetDevicePointer(&alias, pinned + 1, 0));
  VALUE(alias == pinned + 1);
  double_all<<<1, 4>>>(pinned);
  OK(cudaMemcpyAsync(own, pinned, 4 * sizeof(int), cudaMemcpyHostToDevice));
  double_all<<<1, 4>>>(own);
  OK(cudaMemcpyAsync(pinned, own, 2 * sizeof(int), cudaMemcpyDeviceToHost));
  OK(cudaStreamSynchronize(0));
  print("pinned", pinned, 4);

  std::vector<int> ordinary(5000, 3);
  OK(cudaHostRegister(&ordinary[3], 4000 * sizeof(int), cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&alias, &ordinary[2000], 0));
  double_all<<<1, 2>>>(alias);
  OK(cudaMemcpyAsync(&ordinary[2002], own, 2 * sizeof(int), cudaMemcpyDeviceToHost));
  OK(cudaDeviceSynchronize());
  print("registered", &ordinary[1999], 6);
  describe("device", own + 1);
  describe("pinned", pinned + 1);
  describe("registered", &ordinary[5]);
  OK(cudaHostUnregister(&ordinary[3]));
  describe("pageable", &ordinary[5]);
  OK(cudaFreeHost(pinned));
}

void stream_ordered() {
  cudaStream_t stream;
  cudaMemPool_t pool;
  std::uint64_t threshold = 1 << 20, used = 0;
  OK(cudaStreamCreate(&stream));
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  int host[4] = {1, 2, 3, 4}, *values = nullptr;
  for (int round = 0; round < 3; ++round) {
    OK(cudaMallocAsync(&values, 1024, stream));
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    OK(cudaMemcpyAsync(values, host, sizeof host, cudaMemcpyHostToDevice, stream));
    double_all<<<1, 4, 0, stream>>>(values);
    OK(cudaMemcpyAsync(host, values, sizeof host, cudaMemcpyDeviceToHost, stream));
    OK(cudaFreeAsync(values, stream));
    OK(cudaStreamSynchronize(stream));
  }
  print("stream-ordered", host, 4);
  VALUE(used);
}

int main() {
  linear();
  pitched();
  symbols();
  host_memory();
  stream_ordered();
  OK(cudaDeviceReset());
  int sum = 0;
  OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
  VALUE(sum);
}
