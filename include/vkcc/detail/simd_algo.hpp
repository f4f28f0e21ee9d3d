// Loops over arrays in packs of 16 bytes. Part of <vkcc/workers.hpp>.
#pragma once

#include "index_map.hpp"

// NOLINTBEGIN(readability-identifier-naming): alpaka's names.
namespace vkcc {
namespace detail {

/// What a pack of N elements needs to move at once. Narrowing may shrink a type that has 8-byte
/// members, so those move one by one.
template <class T, unsigned N> constexpr unsigned pack_alignment() {
  constexpr unsigned bytes = N * sizeof(T), lowest_bit = bytes & -bytes;
  return N == 1 || sizeof(T) > 4 ? 0 : lowest_bit < 16 ? lowest_bit : 16;
}

template <class Data> constexpr auto *first_element(Data &data) {
  if constexpr (requires { data.data(); })
    return data.data();
  else
    return &data[0];
}

template <class T>
concept simd_extent = requires(const T &extent) { Vec<int, 1>(extent); } && !std::is_pointer_v<T>;

} // namespace detail

/// Refers to N adjacent elements of an array.
template <class T, unsigned N, class Index, unsigned Alignment = 0> class SimdPtr {
public:
  using value_type = std::remove_cv_t<T>;

  constexpr SimdPtr(T *array, Index index) : array_(array), index_(index) {}
  SimdPtr(const SimdPtr &) = default;

  static constexpr unsigned width() { return N; }
  /// The index of the first element.
  constexpr Vec<Index, 1> getIdx() const { return index_; }
  /// The pack that starts `offset` elements on.
  constexpr SimdPtr<T, N, Index> operator[](std::make_signed_t<Index> offset) const {
    return {array_, index_ + offset};
  }

  Simd<value_type, N> load() const {
    return pack::generate([from = address()](unsigned i) { return from[i]; });
  }
  template <class U> void store(const Simd<U, N> &values) const {
    static_assert(!std::is_const_v<T>, "this pack is of a const array");
    T *to = address();
    for (unsigned i = 0; i < N; ++i)
      to[i] = static_cast<value_type>(values[i]);
  }

  // NOLINTBEGIN(bugprone-unhandled-self-assignment): these assign to the elements.
  /// Stores a Simd, the elements of another pack, or one value into all elements.
  template <class U> const SimdPtr &operator=(const U &value) const {
    if constexpr (requires { value.load(); })
      store(value.load());
    else if constexpr (detail::has_elements<U>)
      store(value);
    else
      store(pack::fill(value));
    return *this;
  }
  const SimdPtr &operator=(const SimdPtr &other) const { return operator= <SimdPtr>(other); }
  // NOLINTEND(bugprone-unhandled-self-assignment)

private:
  using pack = Simd<value_type, N>;

  T *address() const {
    if constexpr (Alignment == 0)
      return array_ + index_;
    else
      return static_cast<T *>(__builtin_assume_aligned(array_ + index_, Alignment));
  }

  T *array_;
  Index index_;
};

/// Shares out arrays among a worker group. An array is a pointer, or has `data()`. The first one's
/// elements set the width of a pack. The tail comes in packs of one, and so does everything if an
/// array is not aligned to its packs.
template <class Group, class... Policies> class SimdAlgo {
public:
  constexpr explicit SimdAlgo(Group group, Policies...) : group_(group) {}

  constexpr Group getWorkGroup() const { return group_; }

  /// Calls `function` with a SimdPtr into each array, for this worker's part of `extent` elements.
  template <unsigned Bytes = 16, detail::simd_extent Extent, class Function, class... Arrays>
  void concurrent(const Extent &extent, Function &&function, Arrays &&...arrays) const {
    static_assert(sizeof...(Arrays) > 0, "SimdAlgo needs at least one array");
    visit<Bytes>(IdxRange{extent}.m_end.x(), function, detail::first_element(arrays)...);
  }

  /// Reduces, starting from `neutral`, the elements of the Simd values that `transform` makes of
  /// this worker's packs. `reduce` must be commutative. The result is this worker's alone.
  template <unsigned Bytes = 16, detail::simd_extent Extent, class T, class Reduce, class Transform,
            class... Arrays>
    requires(!detail::simd_extent<Reduce> && sizeof...(Arrays) > 0)
  T transformReduce(const Extent &extent, T neutral, Reduce reduce, Transform &&transform,
                    Arrays &&...arrays) const {
    concurrent<Bytes>(
        extent,
        [&](auto &...packs) {
          const auto values = transform(packs...);
          for (unsigned i = 0; i < values.width(); ++i)
            neutral = reduce(neutral, static_cast<T>(values[i]));
        },
        arrays...);
    return neutral;
  }

  /// Without an extent, these two take the first array's `size()`.
  template <unsigned Bytes = 16, class Function, class First, class... Arrays>
    requires(!detail::simd_extent<Function>)
  void concurrent(Function function, First &&first, Arrays &&...arrays) const {
    concurrent<Bytes>(first.size(), function, first, arrays...);
  }
  template <unsigned Bytes = 16, class T, class Reduce, class Transform, class First,
            class... Arrays>
    requires requires(First first) { first.size(); }
  T transformReduce(T neutral, Reduce reduce, Transform &&transform, First &&first,
                    Arrays &&...arrays) const {
    return transformReduce<Bytes>(first.size(), neutral, reduce, transform, first, arrays...);
  }

private:
  template <unsigned Bytes, class Index, class Function, class First, class... Ts>
  void visit(Index extent, Function &function, First *first, Ts *...rest) const {
    constexpr unsigned width = Bytes > sizeof(First) ? Bytes / sizeof(First) : 1;
    Index packs = 0;
    if constexpr (width > 1) {
      if (extent > 0 && is_aligned<width>(first) && (is_aligned<width>(rest) && ...))
        packs = extent / Index(width);
      visit_packs<width>(Index(0), packs, function, first, rest...);
    }
    visit_packs<1>(packs * Index(width), extent, function, first, rest...);
  }

  template <unsigned N, class Index, class Function, class... Ts>
  void visit_packs(Index begin, Index end, Function &function, Ts *...arrays) const {
    for (const Index pack : makeIdxMap(group_, IdxRange{begin, end}, Policies()...))
      [&](auto... packs) {
        function(packs...);
      }(SimdPtr<Ts, N, Index, detail::pack_alignment<Ts, N>()>(arrays, pack * Index(N))...);
  }

  template <unsigned N, class T> static bool is_aligned(T *array) {
    constexpr unsigned alignment = detail::pack_alignment<T, N>();
    if constexpr (alignment == 0)
      return true;
    else
      return reinterpret_cast<__UINTPTR_TYPE__>(array) % alignment == 0;
  }

  Group group_;
};

} // namespace vkcc
// NOLINTEND(readability-identifier-naming)
