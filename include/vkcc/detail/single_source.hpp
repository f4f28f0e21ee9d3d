// The kernels behind <vkcc/launch.hpp>, and how arguments reach them.
#pragma once

#include "../context.hpp"
#include "../cuda/detail/registration.h"
#include "../group.hpp"
#include "../managed_allocator.hpp"

#include <bit>

namespace vkcc::detail {

/// What a body gets for a buffer. It serves as a pointer and as a view.
template <class T> struct buffer_argument : view<T> {
  template <class U>
    requires std::is_convertible_v<T *, U *>
  operator U *() const {
    return this->data();
  }
  T *operator->() const { return this->data(); }
  T &operator*() const { return *this->data(); }
};

template <class T> view<T> on_device(const BufferView<T> &);
template <class T> view<T> on_device(managed_vector<T> &);
template <class T> view<const T> on_device(const managed_vector<T> &);
template <class T>
  requires std::is_trivially_copyable_v<T>
T on_device(const T &);
template <class T>
concept passable = requires(T &argument) { on_device(argument); };
/// The type of the kernel's parameter for an argument.
template <class T> using parameter_for = decltype(on_device(std::declval<T &>()));

template <class T> buffer_argument<T> for_body(view<T> buffer) { return {buffer}; }
template <class T> T for_body(const T &value) { return value; }

template <class T> Arg as_passed(const BufferView<T> &buffer) { return buffer; }
template <class Vector>
  requires std::is_same_v<typename Vector::allocator_type,
                          managed_allocator<typename Vector::value_type>>
auto as_passed(Vector &vector) {
  if (vector.size() > UINT32_MAX)
    throw Error(VKCC_ERROR_LIMIT, "a view has fewer than 2^32 elements; pass `data()`");
  return parameter_for<Vector>(vector.data(), static_cast<unsigned>(vector.size()));
}
template <class T>
  requires std::is_trivially_copyable_v<T>
T as_passed(const T &value) {
  return value;
}

template <class T> vkcc_arg to_arg(const T &value) {
  if constexpr (std::is_same_v<T, Arg>)
    return value.get();
  else
    return vkcc_arg_bytes(static_cast<const void *>(&value), sizeof(T));
}

/// vkcc-c++ registers each kernel under the address that it has on the host.
template <auto Kernel, class... Args>
#ifndef __VKCC_PROGRAM__
[[gnu::error("this file launches a lambda; compile it with vkcc-c++")]]
#endif
void launch_kernel(const Queue &queue, const Grid &grid, const Args &...args) {
  static const auto *const kernel =
      result_of<const vkcc_kernel *>(vkcc_cuda_find_kernel, reinterpret_cast<const void *>(Kernel));
  const std::array<vkcc_arg, sizeof...(Args)> plain{to_arg(args)...};
  const vkcc_grid shape = grid.get();
  check(vkcc_launch(queue.queue_handle(), kernel, &shape, plain.data(), plain.size()));
  // The host may touch managed memory at any moment.
  if (ManagedBuffers::all().count != 0)
    queue.wait();
}

/// The last dimension of an index space is the first axis of the grid.
template <int N> constexpr std::size_t on_axis(const range<N> &extents, int axis) {
  return axis < N ? extents[N - 1 - axis] : 1;
}

template <class Body, class... Parameters>
VKCC_KERNEL void for_index(Body body, std::size_t first, unsigned count, Parameters... argument) {
  if (global_id(0) < count)
    body(first + global_id(0), for_body(argument)...);
}

template <int N, class Body, class... Parameters>
VKCC_KERNEL void for_item(Body body, range<N> extents, Parameters... argument) {
  for (int axis = 0; axis < N; ++axis)
    if (global_id(axis) >= static_cast<unsigned>(on_axis(extents, axis)))
      return;
  const auto position = id<N>::generate([](int dimension) { return global_id(N - 1 - dimension); });
  body(item<N>(position, extents), for_body(argument)...);
}

template <int N, class Body, class... Parameters>
VKCC_KERNEL void for_nd_item(Body body, Parameters... argument) {
  body(nd_item<N>{}, for_body(argument)...);
}

inline std::size_t position_at(std::size_t index, std::size_t) { return index; }
template <int N> item<N> position_at(std::size_t index, const range<N> &extents) {
  id<N> position;
  for (int dimension = N - 1; dimension > 0; index /= extents[dimension--])
    position[dimension] = index % extents[dimension];
  position[0] = index;
  return {position, extents};
}

/// A T that needs no constructor.
template <class T> struct alignas(T) bytes_of {
  std::byte bytes[sizeof(T)];
};

template <class T> constexpr unsigned fold_threads = sizeof(T) <= 32 ? 256 : 32;

/// Every workgroup has an element, so the operator needs no identity.
template <class T, class Op, class Space, class Body, class... Parameters>
VKCC_KERNEL VKCC_WORKGROUP(fold_threads<T>) void fold_indices(Body body, Op op, Space space,
                                                              std::size_t count, bytes_of<T> *parts,
                                                              Parameters... argument) {
  VKCC_SHARED bytes_of<T> all[fold_threads<T>];
  const auto value_at = [&](std::size_t index) {
    return static_cast<T>(body(position_at(index, space), for_body(argument)...));
  };
  if (global_id(0) < count) {
    T own = value_at(global_id(0));
    for (std::size_t index = global_id(0) + global_size(0); index < count; index += global_size(0))
      own = static_cast<T>(op(own, value_at(index)));
    all[local_id(0)] = std::bit_cast<bytes_of<T>>(own);
  }
  for (unsigned half = fold_threads<T> / 2; half != 0; half /= 2) {
    barrier();
    if (local_id(0) < half && global_id(0) + half < count)
      all[local_id(0)] = std::bit_cast<bytes_of<T>>(static_cast<T>(
          op(std::bit_cast<T>(all[local_id(0)]), std::bit_cast<T>(all[local_id(0) + half]))));
  }
  if (local_id(0) == 0)
    parts[group_id(0)] = all[0];
}

template <class T, class Op, class Space, class Body, class... Args>
T reduce_space(const Device &device, const Space &space, std::size_t count, T result, Op op,
               const Body &body, Args &...args) {
  constexpr std::size_t most_groups = 1024;
  if (count == 0)
    return result;
  const Buffer<bytes_of<T>> parts(device, std::min((count - 1) / fold_threads<T> + 1, most_groups));
  launch_kernel<fold_indices<T, Op, Space, Body, parameter_for<Args>...>>(
      device, groups(parts.size()), body, op, space, count, Arg(parts), as_passed(args)...);
  for (const bytes_of<T> &part : parts.read())
    result = static_cast<T>(op(result, std::bit_cast<T>(part)));
  return result;
}

} // namespace vkcc::detail
