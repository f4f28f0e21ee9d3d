// What the programs here share.
#pragma once

#include <cuda_runtime.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

/// Prints a call's result, and clears the last error.
#define SHOW(call)                                                                                 \
  (std::printf("%s: %s\n", #call, cudaGetErrorName(call)), void(cudaGetLastError()))
#define VALUE(expression)                                                                          \
  std::printf("%s = %lld\n", #expression, static_cast<long long>(expression))
#define OK(call) require_success(call, #call)

inline void require_success(cudaError_t error, const char *call) {
  if (error == cudaSuccess)
    return;
  std::printf("%s failed: %s\n", call, cudaGetErrorName(error));
  std::exit(1);
}

template <class T> void print(const char *title, const T *values, int count) {
  std::printf("%s:", title);
  for (int i = 0; i < count; ++i)
    std::printf(" %g", static_cast<double>(values[i]));
  std::printf("\n");
}

template <class T> void print_device(const char *title, const T *values, int count) {
  std::vector<T> copy(count);
  OK(cudaMemcpy(copy.data(), values, count * sizeof(T), cudaMemcpyDefault));
  print(title, copy.data(), count);
}

template <class T> T *zeros(size_t count) {
  T *values = nullptr;
  OK(cudaMalloc(&values, count * sizeof(T)));
  OK(cudaMemset(values, 0, count * sizeof(T)));
  OK(cudaDeviceSynchronize());
  return values;
}

/// Holds a stream until the host opens it.
struct Gate {
  explicit Gate(cudaStream_t stream) {
    OK(cudaLaunchHostFunc(
        stream,
        [](void *self) {
          while (!static_cast<Gate *>(self)->is_open)
            std::this_thread::yield();
        },
        this));
  }
  std::atomic<bool> is_open{false};
};
