// Ranges of indices, and the part of one that a worker visits. Part of <vkcc/workers.hpp>.
#pragma once

#include "worker_group.hpp"

#include <assert.h> // NOLINT(modernize-deprecated-headers): <cassert> costs more to parse.

// NOLINTBEGIN(readability-identifier-naming): alpaka's names.
namespace vkcc {

/// The indices from `begin` up to but not including `end`, in steps of a positive `stride`. Each of
/// the three is a Vec, or a number for all dimensions.
template <class T, unsigned N> struct IdxRange {
  static_assert(std::is_integral_v<T>, "an IdxRange takes integers");
  using IdxType = T;
  using IdxVecType = Vec<T, N>;

  Vec<T, N> m_begin, m_end, m_stride;

  template <class End> constexpr IdxRange(const End &extent) : IdxRange(0, extent) {}
  template <class Begin, class End, class Stride = int>
  constexpr IdxRange(const Begin &begin, const End &end, const Stride &stride = 1)
      : m_begin(spread(begin)), m_end(spread(end)), m_stride(spread(stride)) {}

  static constexpr unsigned dim() { return N; }
  constexpr Vec<T, N> distance() const { return m_end - m_begin; }

  /// The range moved up, moved down, or with its stride multiplied.
  template <class U> constexpr IdxRange operator>>(const U &offset) const {
    return {m_begin + spread(offset), m_end + spread(offset), m_stride};
  }
  template <class U> constexpr IdxRange operator<<(const U &offset) const {
    return {m_begin - spread(offset), m_end - spread(offset), m_stride};
  }
  template <class U> constexpr IdxRange operator%(const U &factor) const {
    return {m_begin, m_end, m_stride * spread(factor)};
  }

private:
  template <class U> static constexpr Vec<T, N> spread(const U &value) {
    const auto all = detail::as_vec(value);
    constexpr unsigned n = decltype(all)::dim();
    static_assert(n == 1 || n == N, "an IdxRange's arguments must have the same dimensions");
    return Vec<T, N>::generate([&](unsigned i) { return all[i % n]; });
  }
};

namespace detail {
template <class T> using vec_of = decltype(as_vec(std::declval<T>()));

template <class... Ts> constexpr unsigned most_dimensions() {
  unsigned most = 1;
  ((most = vec_of<Ts>::dim() > most ? vec_of<Ts>::dim() : most), ...);
  return most;
}
} // namespace detail

template <class... Ts>
IdxRange(const Ts &...) -> IdxRange<std::common_type_t<int, typename detail::vec_of<Ts>::type...>,
                                    detail::most_dimensions<Ts...>()>;
template <class T, unsigned N> IdxRange(const IdxRange<T, N> &) -> IdxRange<T, N>;

/// How a range of several dimensions is shared out.
namespace traverse {
/// As one row-major list, among all workers.
inline constexpr struct Flat {
} flat;
/// Each dimension among the workers along it.
inline constexpr struct Tiled {
} tiled;
} // namespace traverse

/// Which indices one worker gets.
namespace layout {
/// Every count-th, so that neighbouring workers are at neighbouring indices.
inline constexpr struct Strided {
} strided;
/// One run of them. The lengths of the runs differ by at most one.
inline constexpr struct Contiguous {
} contiguous;
using Optimized = Strided;
inline constexpr Optimized optimized;
} // namespace layout

namespace detail {

/// A worker's way through the positions below a count. It looks ahead before each step, so that it
/// cannot wrap around.
template <class U> struct walk {
  U at, step, steps_below;
  bool more;

  constexpr void advance() {
    more = at < steps_below;
    at += step;
  }
};

template <class U> constexpr walk<U> start_walk(U count, seat own, layout::Strided) {
  return {own.index, own.count, count > own.count ? count - own.count : 0,
          own.index < count && own.index < own.count};
}

template <class U> constexpr walk<U> start_walk(U count, seat own, layout::Contiguous) {
  if (own.index >= own.count || own.index >= count)
    return {};
  const U each = count / own.count, extra = count % own.count;
  const U first = own.index * each + (own.index < extra ? own.index : extra);
  return {first, 1, first + each - (own.index < extra ? 0 : 1), true};
}

/// What makeIdxMap returns. It has one walk for each dimension, or one for all of them.
template <class T, unsigned N, unsigned Walks> class index_map {
  using U = std::make_unsigned_t<T>;

public:
  struct sentinel {};

  template <class Layout>
  constexpr index_map(const IdxRange<T, N> &range, const Vec<seat, Walks> &seats, Layout layout)
      : begin_(range.m_begin), stride_(range.m_stride), counts_(count_indices(range)),
        first_(Vec<walk<U>, Walks>::generate([&](unsigned i) {
          return start_walk(Walks == N ? counts_[i] : total(), seats[i], layout);
        })),
        walks_(first_) {
    for (unsigned i = 1; i < Walks; ++i)
      walks_[0].more = walks_[0].more && walks_[i].more;
  }

  // The map is its own iterator.
  using value_type = Vec<T, N>;
  using difference_type = long;
  constexpr index_map begin() const { return *this; }
  constexpr sentinel end() const { return {}; }
  constexpr bool operator==(sentinel) const { return !walks_[0].more; }

  constexpr Vec<T, N> operator*() const {
    if constexpr (Walks == N)
      return begin_ + Vec<U, N>::generate([&](unsigned i) { return walks_[i].at; }) * stride_;
    else
      return begin_ + mapToND(counts_, walks_[0].at) * stride_;
  }
  constexpr index_map &operator++() {
    advance<Walks - 1>();
    return *this;
  }
  constexpr index_map operator++(int) {
    const index_map old = *this;
    ++*this;
    return old;
  }

private:
  static constexpr Vec<U, N> count_indices(const IdxRange<T, N> &range) {
    return Vec<U, N>::generate([&](unsigned i) -> U {
      const T begin = range.m_begin[i], end = range.m_end[i], stride = range.m_stride[i];
      VKCC_DETAIL_REQUIRE(stride > 0, "the stride of an IdxRange must be positive");
      return begin < end ? (U(end) - U(begin) - 1) / U(stride) + 1 : 0;
    });
  }

  constexpr U total() const {
    U product = 1;
    bool overflows = false, empty = false;
    for (unsigned i = 0; i < N; ++i) {
      overflows |= __builtin_mul_overflow(product, counts_[i], &product);
      empty |= counts_[i] == 0;
    }
    VKCC_DETAIL_REQUIRE(empty || !overflows,
                        "too many indices for their type; use traverse::tiled");
    return product;
  }

  template <unsigned I> constexpr void advance() {
    walks_[I].advance();
    if constexpr (I > 0)
      if (!walks_[I].more) {
        walks_[I] = first_[I];
        advance<I - 1>();
      }
  }

  Vec<U, N> begin_, stride_, counts_;
  Vec<walk<U>, Walks> first_, walks_;
};

template <class... Policies> struct policies {
  static_assert(
      (one_of<Policies, traverse::Flat, traverse::Tiled, layout::Strided, layout::Contiguous> &&
       ...),
      "after the range come a vkcc::traverse and a vkcc::layout");
  static constexpr bool tiled = one_of<traverse::Tiled, Policies...>;
  using placement = std::conditional_t<one_of<layout::Contiguous, Policies...>, layout::Contiguous,
                                       layout::Strided>;
};

} // namespace detail

/// The indices of `range` that this thread's worker visits, each a Vec of `Index`, or else of the
/// range's type. The policies are a traversal, by default flat, and a layout, by default strided.
template <class Index = void, class... Group, class T, unsigned N, class... Policies>
constexpr auto makeIdxMap(const WorkerGroup<Group...> &group, const IdxRange<T, N> &range,
                          Policies...) {
  using I = std::conditional_t<std::is_void_v<Index>, T, Index>;
  using chosen = detail::policies<Policies...>;
  constexpr unsigned walks = chosen::tiled ? N : 1;
  return detail::index_map<I, N, walks>({range.m_begin, range.m_end, range.m_stride},
                                        group.template seats<walks>(),
                                        typename chosen::placement());
}

} // namespace vkcc
// NOLINTEND(readability-identifier-naming)
