// CUDA's names for <vkcc/kernel.hpp>, so that vkcc and nvcc compile the same text.
#pragma once

#include <vkcc/kernel.hpp>
#include <vkcc/math.hpp>

namespace bench {
struct Index {
  unsigned x, y, z;
};
} // namespace bench

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define __shared__ VKCC_SHARED

#define BENCH_INDEX(function) (bench::Index{function(0), function(1), function(2)})
#define threadIdx BENCH_INDEX(vkcc::local_id)
#define blockIdx BENCH_INDEX(vkcc::group_id)
#define blockDim BENCH_INDEX(vkcc::local_size)
#define gridDim BENCH_INDEX(vkcc::num_groups)

inline void __syncthreads() { vkcc::barrier(); }
inline float rsqrtf(float x) { return vkcc::rsqrt(x); }
template <class T> T atomicAdd(T *address, T value) { return vkcc::atomic::add(address, value); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
