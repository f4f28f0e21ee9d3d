// libcu++ reaches the bits of the 16-bit floats through a derived class, in constant expressions.
// RUN: vkcc-nvcc %s -o %t && %t | FileCheck %s
// RUN: vkcc-nvcc -x c++ -std=c++17 -c %s -o %t.o
// CHECK: 3e00 1.5 3fc0 1.5

// Libraries declare these before they include the headers.
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;

#include <cuda_fp8.h>

#include <cstdio>
#include <type_traits>

template <class T> struct Opened : T {
  using T::__x;
};

template <class T> constexpr T from_bits(unsigned short bits) {
  Opened<T> opened{};
  opened.__x = bits;
  return opened;
}
template <class T> constexpr unsigned short to_bits(T x) { return Opened<T>{x}.__x; }

static_assert(to_bits(from_bits<__half>(0x7d01)) == 0x7d01);
static_assert(to_bits(from_bits<__nv_bfloat16>(0xff81)) == 0xff81);
static_assert(to_bits(__half(__half_raw{0x7bff})) == 0x7bff);
static_assert(to_bits(__nv_bfloat16(__nv_bfloat16_raw{0x7f7f})) == 0x7f7f);
static_assert(std::is_trivial_v<__half> && std::is_trivial_v<__nv_fp8_e4m3>);

#ifdef __CUDACC__
__global__ void show(__half h, __nv_bfloat16 b) {
  printf("%x %g %x %g\n", to_bits(h), float(from_bits<__half>(to_bits(h))), to_bits(b),
         float(from_bits<__nv_bfloat16>(to_bits(b))));
}

int main() {
  show<<<1, 1>>>(1.5f, 1.5f);
  return cudaDeviceSynchronize();
}
#endif
