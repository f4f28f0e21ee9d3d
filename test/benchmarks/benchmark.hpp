// What a file in kernels/ includes. The file is compiled three times: its kernel, which has the
// file's name, by vkcc and by nvcc, and its BENCHMARK by the host compiler.
#pragma once

#if defined(__VKCC__)
#include "cuda_names.hpp"
#define KERNEL VKCC_KERNEL
#elif defined(__CUDACC__)
#define KERNEL extern "C" __global__
#else
#include "problem.hpp"

/// Starts the body of a function that describes the kernel's launch in `problem`.
#define BENCHMARK(kernel)                                                                          \
  static void describe(bench::Problem &problem);                                                   \
  static const bool registered = bench::add_benchmark(#kernel, describe);                          \
  static void describe(bench::Problem &problem)
#endif
