// The host's side of the kernels in kernels/, which vkcc and nvcc both compile as they are.
#pragma once

#include "../support/problem.hpp"

namespace bench {

bool add_benchmark(const char *name, void (*describe)(Problem &));

constexpr int divide_up(int count, int step) { return (count + step - 1) / step; }

} // namespace bench

/// Starts the body of a function that describes, in `problem`, the launch of kernels/<kernel>.cu.
#define BENCHMARK(kernel)                                                                          \
  static void describe_##kernel(bench::Problem &problem);                                          \
  static const bool has_##kernel = bench::add_benchmark(#kernel, describe_##kernel);               \
  static void describe_##kernel(bench::Problem &problem)
