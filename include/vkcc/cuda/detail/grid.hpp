// Positions in the grid, barriers and fences.
#pragma once

#include "qualifiers.hpp"
#include "vector_types.hpp"

namespace vkcc::cuda {

/// Its members are properties: they have type `unsigned`, and reading one calls `Read`.
template <unsigned (&Read)(unsigned) noexcept> struct grid_vector {
  __declspec(property(get = read_x)) unsigned x;
  __declspec(property(get = read_y)) unsigned y;
  __declspec(property(get = read_z)) unsigned z;

  static unsigned read_x() { return Read(0); }
  static unsigned read_y() { return Read(1); }
  static unsigned read_z() { return Read(2); }
  operator uint3() const { return {Read(0), Read(1), Read(2)}; }
  operator dim3() const { return {Read(0), Read(1), Read(2)}; }
};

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

inline constexpr vkcc::cuda::grid_vector<__vkcc_local_id> threadIdx{};
inline constexpr vkcc::cuda::grid_vector<__vkcc_local_size> blockDim{};
inline constexpr vkcc::cuda::grid_vector<__vkcc_group_id> blockIdx{};
inline constexpr vkcc::cuda::grid_vector<__vkcc_num_groups> gridDim{};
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
inline void __prof_trigger(int) {}

VKCC_CUDA_REFUSED("'clock64' is not supported; time the launch from the host") long long clock64();
