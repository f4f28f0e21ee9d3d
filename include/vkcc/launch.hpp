// Runs lambdas and functors on a device, in a program that vkcc-c++ builds.
// docs/single-source.md is the manual.
#pragma once

#include "detail/single_source.hpp"

#include <algorithm>

namespace vkcc {

/// Calls `body(i, args...)` for each i below `count`. A buffer arrives as a pointer or a `view`.
template <class Body, detail::passable... Args>
void parallel_for(const Queue &queue, std::size_t count, const Body &body, Args &&...args) {
  constexpr std::size_t most = 1U << 31;
  for (std::size_t first = 0; first < count; first += most) {
    const auto now = static_cast<unsigned>(std::min(most, count - first));
    detail::launch_kernel<detail::for_index<Body, detail::parameter_for<Args>...>>(
        queue, threads(now), body, first, now, detail::as_passed(args)...);
  }
}

/// Calls `body(item<N>, args...)` for each position.
template <int N, class Body, detail::passable... Args>
void parallel_for(const Queue &queue, const range<N> &extents, const Body &body, Args &&...args) {
  using detail::on_axis;
  detail::launch_kernel<detail::for_item<N, Body, detail::parameter_for<Args>...>>(
      queue, threads(on_axis(extents, 0), on_axis(extents, 1), on_axis(extents, 2)), body, extents,
      detail::as_passed(args)...);
}

/// Calls `body(nd_item<N>, args...)` in work-groups of the local range.
template <int N, class Body, detail::passable... Args>
void parallel_for(const Queue &queue, const nd_range<N> &space, const Body &body, Args &&...args) {
  const range<N> all = space.get_global_range(), each = space.get_local_range();
  for (int dimension = 0; dimension < N; ++dimension)
    if (each[dimension] - 1 > UINT16_MAX || all[dimension] % each[dimension] != 0)
      throw Error(VKCC_ERROR_INVALID_ARGUMENT,
                  "an nd_range's local range must fit a work-group, and divide its global range");
  using detail::on_axis;
  detail::launch_kernel<detail::for_nd_item<N, Body, detail::parameter_for<Args>...>>(
      queue,
      threads(on_axis(all, 0), on_axis(all, 1), on_axis(all, 2))
          .workgroup(on_axis(each, 0), on_axis(each, 1), on_axis(each, 2)),
      body, detail::as_passed(args)...);
}

/// An argument that gives each work-group an array of these extents.
template <class T, class... Sizes> local_accessor<T, sizeof...(Sizes)> local_of(Sizes... extents) {
  local_accessor<T, sizeof...(Sizes)> accessor{};
  std::ranges::copy(local(extents...).values, accessor.extents);
  return accessor;
}

/// Combines `initial` and `body(i, args...)` for each i below `count`, and waits for the result.
/// `op` must be associative and commutative.
template <class T, class Op, class Body, detail::passable... Args>
T parallel_reduce(const Device &device, std::size_t count, T initial, Op op, const Body &body,
                  Args &&...args) {
  return detail::reduce_space(device, count, count, initial, op, body, args...);
}

/// The same, with `body(item<N>, args...)`.
template <int N, class T, class Op, class Body, detail::passable... Args>
T parallel_reduce(const Device &device, const range<N> &extents, T initial, Op op, const Body &body,
                  Args &&...args) {
  return detail::reduce_space(device, extents, extents.size(), initial, op, body, args...);
}

} // namespace vkcc
