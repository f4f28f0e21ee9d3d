// Positions in the grid, barriers and shared memory. Part of <vkcc/kernel.hpp>.
#pragma once

#include "builtins.hpp"

namespace vkcc {

/// This invocation's position in its workgroup, along axis 0, 1 or 2.
inline unsigned local_id(unsigned axis) { return __vkcc_local_id(axis); }
/// The size of a workgroup.
inline unsigned local_size(unsigned axis) { return __vkcc_local_size(axis); }
/// This workgroup's position in the grid.
inline unsigned group_id(unsigned axis) { return __vkcc_group_id(axis); }
/// The number of workgroups.
inline unsigned num_groups(unsigned axis) { return __vkcc_num_groups(axis); }
/// This invocation's position in the grid, which is rounded up to whole workgroups.
inline unsigned global_id(unsigned axis) {
  return group_id(axis) * local_size(axis) + local_id(axis);
}
/// The number of invocations.
inline unsigned global_size(unsigned axis) { return num_groups(axis) * local_size(axis); }

/// Waits for the workgroup, whose earlier writes to shared and global memory are then visible.
/// Invocations that have returned count as arrived.
inline void barrier() { __vkcc_barrier(); }
/// CUDA's name for `barrier`.
inline void syncthreads() { __vkcc_barrier(); }

/// `relaxed`, `acquire`, `release`, `acq_rel` or `seq_cst`.
using memory_order = detail::order;
/// `work_item`, `sub_group`, `work_group`, `device` or `system`.
using memory_scope = detail::scope;

/// Orders this invocation's memory accesses, as seen by the others in `scope`.
inline void fence(memory_order order = memory_order::seq_cst,
                  memory_scope scope = memory_scope::device) {
  __vkcc_fence(order, scope);
}

namespace detail {
template <class T, class = void> inline constexpr unsigned alignment = 1;
template <class T> inline constexpr unsigned alignment<T, decltype(void(sizeof(T)))> = alignof(T);

/// To the compiler, all shared variables that are only declared are the memory sized at launch.
template <unsigned Alignment> struct launch_memory {
  alignas(Alignment) static char bytes[] VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.shared"));
};
} // namespace detail

/// The shared memory that is sized at launch, aligned to 16 bytes or as `T` needs.
template <class T> T *dynamic_shared() {
#ifdef __VKCC__
  return static_cast<T *>(static_cast<void *>(detail::launch_memory<detail::alignment<T>>::bytes));
#else
  return static_cast<T *>(__vkcc_dynamic_shared());
#endif
}

} // namespace vkcc
