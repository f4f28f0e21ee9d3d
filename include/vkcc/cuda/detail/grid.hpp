// Positions in the grid, barriers and fences.
#pragma once

#include "../host_defines.h"
#include "../vector_types.h"

namespace vkcc::cuda {

inline unsigned block_threads() {
  return __vkcc_local_size(0) * __vkcc_local_size(1) * __vkcc_local_size(2);
}

/// The number of threads that come here with `predicate` true. Every thread clears the counter,
/// since any other may have returned. The first barrier waits for readers of the last count.
VKCC_CUDA_FUNCTION int count_in_block(bool predicate) {
  static __attribute__((annotate("vkcc.shared"))) int counter;
  __vkcc_barrier();
  counter = 0;
  __vkcc_barrier();
  if (predicate)
    __vkcc_atomic(detail::op::add, &counter, 1);
  __vkcc_barrier();
  return counter;
}

} // namespace vkcc::cuda

// The compiler knows these labels, and gives each thread its own values.
extern const uint3 threadIdx __asm__("vkcc.grid.local_id");
extern const dim3 blockDim __asm__("vkcc.grid.local_size");
extern const uint3 blockIdx __asm__("vkcc.grid.group_id");
extern const dim3 gridDim __asm__("vkcc.grid.num_groups");
inline constexpr int warpSize = 32;

inline void __syncthreads() { __vkcc_barrier(); }
VKCC_CUDA_FUNCTION int __syncthreads_count(int p) { return vkcc::cuda::count_in_block(p); }
VKCC_CUDA_FUNCTION int __syncthreads_or(int p) { return vkcc::cuda::count_in_block(p) != 0; }
VKCC_CUDA_FUNCTION int __syncthreads_and(int p) { return vkcc::cuda::count_in_block(!p) == 0; }

inline void __threadfence_block() {
  __vkcc_fence(vkcc::detail::order::seq_cst, vkcc::detail::scope::work_group);
}
inline void __threadfence() {
  __vkcc_fence(vkcc::detail::order::seq_cst, vkcc::detail::scope::device);
}
inline void __threadfence_system() {
  __vkcc_fence(vkcc::detail::order::seq_cst, vkcc::detail::scope::system);
}

[[noreturn]] inline void __trap() { __builtin_trap(); }
[[noreturn]] inline void __brkpt() { __builtin_trap(); }
/// CUDA allows a sleep of any length down to none.
inline void __nanosleep(unsigned) {}
/// Launches never overlap, so there is nothing to wait for.
inline void cudaGridDependencySynchronize() {}
inline void cudaTriggerProgrammaticLaunchCompletion() {}
inline void __prof_trigger(int) {}

VKCC_CUDA_FUNCTION long long clock64() { return __vkcc_clock(); }
