// malloc and new in kernels. The kernels check themselves.
// RUN: vkcc-nvcc --vkcc-verify-each %s -o %t && %t
// RUN: env VKCC_DISABLE=float64,int64 %t
// RUN: %if lavapipe22 %{ %lavapipe22 %t %}
#include "Inputs/show.h"

#include <cassert>
#include <cstdint>

constexpr int threads = 512, heap = 256 << 10;

__device__ int rank() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int words(int round) { return 1 + (rank() * 37 + round * 11) % 150; }

/// Over all rounds, this takes the heap several times.
__global__ void replace(int **blocks, int round) {
  int *&own = blocks[rank()];
  for (int i = 0; own && i < words(round - 1); ++i)
    assert(own[i] == rank() + i);
  free(own);
  own = round < 8 ? static_cast<int *>(malloc(4 * words(round))) : nullptr;
  assert(round == 8 || (own && reinterpret_cast<std::uintptr_t>(own) % 16 == 0));
  for (int i = 0; own && i < words(round); ++i)
    own[i] = rank() + i;
}

struct alignas(256) Wide {
  int first = 7;
};

__global__ void limits() {
  void *whole = malloc(heap - 64);
  assert(whole && !malloc(8192) && !new Wide[100] && !malloc(size_t(1) << 40));
  free(whole);
  const Wide *wide = new Wide;
  assert(reinterpret_cast<std::uintptr_t>(wide) % 256 == 0 && wide->first == 7);
  delete wide;
  int *zeros = static_cast<int *>(calloc(1000, 4));
  assert(zeros[0] == 0 && zeros[999] == 0);
  free(zeros);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int sides() const = 0;
};
struct Polygon : Shape {
  __device__ Polygon(int count, int *alive)
      : corners(new short[count]), count(count), alive(alive) {
    atomicAdd(alive, 1);
  }
  __device__ ~Polygon() override {
    delete[] corners;
    atomicSub(alive, 1);
  }
  __device__ int sides() const override { return count; }
  short *corners;
  int count, *alive;
};

__global__ void make(Shape **shapes, int *alive) {
  shapes[rank()] = new Polygon(3 + rank(), alive);
}
__global__ void ask(const Shape *shape, const int *alive) {
  assert(shape->sides() == 8 && *alive == 64);
}
__global__ void unmake(Shape **shapes) { delete shapes[rank()]; }

int main() {
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, heap));
  int **blocks = zeros<int *>(threads), *alive = zeros<int>(1), left = -1;
  for (int round = 0; round <= 8; ++round)
    replace<<<threads / 64, 64>>>(blocks, round);

  Shape **shapes = zeros<Shape *>(64), *one = nullptr;
  make<<<2, 32>>>(shapes, alive);
  OK(cudaMemcpy(&one, shapes + 5, sizeof one, cudaMemcpyDefault));
  ask<<<1, 1>>>(one, alive);
  unmake<<<2, 32>>>(shapes);
  limits<<<1, 1>>>();
  OK(cudaMemcpy(&left, alive, sizeof left, cudaMemcpyDefault));
  return left != 0 ||
         cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 * heap) != cudaErrorInvalidValue;
}
