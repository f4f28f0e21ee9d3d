// Each shape of surface, with each boundary mode.
// RUN: vkcc-nvcc %s -o %t && %t
// RUN: env VKCC_DISABLE=float64,int64,storage8,storage16 %t
// RUN: %if lavapipe22 %{ %lavapipe22 %t %}
// RUN: %if swiftshader %{ %swiftshader %t %}
// RUN: %t outside 2>&1 | grep "surface access is out of bounds"
// RUN: %t misaligned 2>&1 | grep "surface's x is in bytes"
#include "Inputs/support.h"

using Mode = cudaSurfaceBoundaryMode;

/// The grid reaches one element past each side of the array.
__device__ int3 place() {
  return {int(threadIdx.x) - 1, int(threadIdx.y) - 1, int(blockIdx.x) - 1};
}
__device__ int number() {
  return (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

template <class T, class Write>
__global__ void write_all(Write write, cudaSurfaceObject_t surface, const T *values) {
  write(values[number()], surface, place().x * int(sizeof(T)), place().y, place().z,
        cudaBoundaryModeZero);
}

template <class T, class Read>
__global__ void read_all(Read read, cudaSurfaceObject_t surface, Mode mode, T *out) {
  read(&out[number()], surface, place().x * int(sizeof(T)), place().y, place().z, mode);
}

template <class T> bool same(const T &a, const T &b) { return std::memcmp(&a, &b, sizeof a) == 0; }

template <class T, class Write, class Read>
void test(const char *name, cudaExtent extent, unsigned flags, Write write, Read read) {
  context = name;
  const cudaArray_t array = make_array<T>(extent, flags | cudaArraySurfaceLoadStore);
  const cudaSurfaceObject_t surface = make_surface(array);
  const int width = extent.width, height = std::max<int>(extent.height, 1),
            depth = std::max<int>(extent.depth, 1);
  const dim3 block(width + 2, height + 2);
  // An axis that the functions lack is not checked, so all threads along it agree.
  const auto inner = [&](int i) {
    const int x = i % block.x - 1, y = i / block.x % block.y - 1, z = i / block.x / block.y - 1;
    return int3{x, extent.height != 0 ? y : 0, extent.depth != 0 ? z : 0};
  };
  const auto clamped = [&](int3 at) {
    const int z = flags != 0 && at.z < 0 ? depth - 1 : std::clamp(at.z, 0, depth - 1);
    return (z * height + std::clamp(at.y, 0, height - 1)) * width + std::clamp(at.x, 0, width - 1);
  };
  const auto is_inside = [&](int3 at) {
    return std::min({at.x, at.y, at.z}) >= 0 && at.x < width && at.y < height && at.z < depth;
  };
  std::vector<T> wanted(width * height * depth), values(block.x * block.y * (depth + 2));
  std::generate_n(reinterpret_cast<char *>(wanted.data()), wanted.size() * sizeof(T),
                  [] { return generator() % 100; });
  std::memset(values.data(), 0x77, values.size() * sizeof(T));
  for (size_t i = 0; i < values.size(); ++i)
    if (is_inside(inner(i)))
      values[i] = wanted[clamped(inner(i))];

  write_all<<<depth + 2, block>>>(write, surface, on_device(values));
  const std::vector<T> stored = download<T>(array, wanted.size());
  CHECK(std::equal(stored.begin(), stored.end(), wanted.begin(), same<T>));
  for (const Mode mode : {cudaBoundaryModeZero, cudaBoundaryModeClamp}) {
    T *out = on_device(values);
    read_all<<<depth + 2, block>>>(read, surface, mode, out);
    const std::vector<T> got = to_host(out, values.size());
    for (size_t i = 0; i < got.size(); ++i)
      CHECK(same(got[i], is_inside(inner(i)) || mode == cudaBoundaryModeClamp
                             ? wanted[clamped(inner(i))]
                             : T{}));
  }
  OK(cudaDestroySurfaceObject(surface));
  OK(cudaFreeArray(array));
}

#define TEST(T, name, extent, flags, ...)                                                          \
  test<T>(                                                                                         \
      #name, make_cudaExtent extent, flags,                                                        \
      [] __device__(T value, cudaSurfaceObject_t surface, int x, int y, int z, Mode mode) {        \
        name##write(value, surface, __VA_ARGS__, mode);                                            \
      },                                                                                           \
      [] __device__(T * out, cudaSurfaceObject_t surface, int x, int y, int z, Mode mode) {        \
        name##read(out, surface, __VA_ARGS__, mode);                                               \
      })

/// A surface has bytes, whatever its array's format, and a thread sees its own writes.
__global__ void reinterpret(cudaSurfaceObject_t surface, unsigned *out) {
  surf2Dwrite(1.0f, surface, 0, 1);
  surf2Dwrite<unsigned char>(7, surface, 1, 1);
  surf2Dwrite<unsigned short>(0x0908, surface, 100, 100, cudaBoundaryModeClamp);
  out[0] = surf2Dread<unsigned>(surface, 0, 1);
  out[1] = surf2Dread<unsigned char>(surface, 5, 1);
  out[2] = surf2Dread<unsigned>(surface, 4, 1, cudaBoundaryModeZero);
}

__global__ void read_at(cudaSurfaceObject_t surface, int x, int *out) {
  *out = surf1Dread<int>(surface, x);
}

int main(int count, char **arguments) {
  if (count > 1) {
    const bool outside = std::string(arguments[1]) == "outside";
    read_at<<<1, 1>>>(make_surface(make_array<int>({4, 0, 0})), outside ? 16 : 2, zeros<int>(1));
    FAILS(outside ? cudaErrorIllegalAddress : cudaErrorLaunchFailure, cudaDeviceSynchronize());
    return 0;
  }
  TEST(unsigned char, surf1D, (7, 0, 0), 0, x);
  TEST(float, surf2D, (5, 3, 0), 0, x, y);
  TEST(float4, surf3D, (3, 2, 4), 0, x, y, z);
  TEST(short, surf1DLayered, (5, 0, 3), cudaArrayLayered, x, z);
  TEST(uchar4, surf2DLayered, (3, 4, 2), cudaArrayLayered, x, y, z);
  TEST(int2, surfCubemap, (2, 2, 6), cudaArrayCubemap, x, y, z);
  TEST(char2, surfCubemapLayered, (3, 3, 12), cudaArrayCubemap | cudaArrayLayered, x, y, z);

  unsigned *out = zeros<unsigned>(3);
  reinterpret<<<1, 1>>>(make_surface(make_array<unsigned char>({7, 2, 0})), out);
  CHECK(to_host(out, 3) == (std::vector<unsigned>{0x3f800700, 9, 0}));
}
