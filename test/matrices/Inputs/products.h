// Matrices of small whole numbers, whose products are exact in every type.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <vector>

#define REQUIRE(condition)                                                                         \
  ((condition) ? void()                                                                            \
               : (std::printf("%s: line %d: %s\n", __PRETTY_FUNCTION__, __LINE__, #condition),     \
                  std::exit(1)))

template <class T> __host__ __device__ T from_int(int value) {
  return T(typename std::conditional<std::is_integral<T>::value, int, float>::type(value));
}
template <class T> double value_of(T x) { return sizeof(T) == 2 ? float(x) : double(x); }

/// The same numbers on the host and on the device.
template <class T> struct Numbers {
  explicit Numbers(size_t count) {
    for (size_t i = 0; i < count; ++i)
      host.push_back(from_int<T>(std::rand() % 5 - (std::is_unsigned<T>::value ? 0 : 2)));
    REQUIRE(cudaMalloc(&device, count * sizeof(T) + 1) == cudaSuccess);
    upload();
  }
  Numbers(const Numbers &) = delete;
  ~Numbers() { cudaFree(device); }

  void upload() { cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyDefault); }
  std::vector<T> result() const {
    std::vector<T> copy(host.size());
    REQUIRE(cudaMemcpy(copy.data(), device, copy.size() * sizeof(T), cudaMemcpyDefault) ==
            cudaSuccess);
    return copy;
  }
  double operator[](size_t index) const { return value_of(host[index]); }

  std::vector<T> host;
  T *device;
};
