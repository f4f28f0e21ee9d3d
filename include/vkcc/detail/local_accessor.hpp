// Shared memory that is sized at launch, as a kernel's parameter. Part of <vkcc/group.hpp>.
#pragma once

#include "grid.hpp"
#include "index_space.hpp"

namespace vkcc {
namespace detail {

/// What is left of an accessor after some of its subscripts.
template <class T, int N> struct subscripts {
  T *data;
  const unsigned *extents;
  unsigned position;

  decltype(auto) operator[](std::size_t index) const {
    const unsigned next = position * extents[0] + static_cast<unsigned>(index);
    if constexpr (N == 1)
      return data[next];
    else
      return subscripts<T, N - 1>{data, extents + 1, next};
  }
};

} // namespace detail

/// The host passes `vkcc::local(extents...)`. The memory starts with no value.
template <class T, int N = 1> struct VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.local")) local_accessor {
  static_assert(N >= 1 && N <= 3, "a local_accessor has one, two or three dimensions");
  static_assert(
      std::is_trivially_copyable_v<T> && alignof(T) <= 16,
      "a local_accessor's elements must be trivially copyable, and aligned to at most 16");

  using value_type = T;
  using reference = T &;
  using iterator = T *;
  using size_type = std::size_t;

  /// In bytes, in the memory of `dynamic_shared`. The runtime sets it, to a multiple of 16.
  unsigned offset;
  unsigned extents[N];

  T *data() const { return reinterpret_cast<T *>(dynamic_shared<unsigned[4]>() + offset / 16); }
  T *get_pointer() const { return data(); }
  T *begin() const { return data(); }
  T *end() const { return data() + size(); }

  range<N> get_range() const {
    return range<N>::generate([this](int dimension) { return extents[dimension]; });
  }
  std::size_t size() const { return get_range().size(); }
  std::size_t byte_size() const { return size() * sizeof(T); }
  bool empty() const { return size() == 0; }

  /// `a[i][j]` and `a[id(i, j)]` are the same element.
  decltype(auto) operator[](std::size_t index) const {
    return detail::subscripts<T, N>{data(), extents, 0}[index];
  }
  template <class Id = id<N>>
    requires(N > 1 && std::is_convertible_v<Id, id<N>>)
  T &operator[](const Id &index) const {
    return data()[item<N>(index, get_range()).get_linear_id()];
  }
};

} // namespace vkcc
