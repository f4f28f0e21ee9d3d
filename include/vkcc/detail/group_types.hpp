// SYCL's `group`, `sub_group` and `nd_item`, and loops over work-items. Part of <vkcc/group.hpp>.
#pragma once

#include "../kernel.hpp"
#include "index_space.hpp"
#include "teams.hpp"

namespace vkcc {
namespace detail {

// Of N dimensions, the last is axis 0. The first takes in all the axes that the others leave, so
// that any N numbers every invocation of any launch.

template <int N, class Size> unsigned extent_in(int dimension, Size size) {
  if (dimension != 0)
    return size(static_cast<unsigned>(N - 1 - dimension));
  return size(2) * (N < 3 ? size(1) : 1) * (N < 2 ? size(0) : 1);
}

template <int N, class Position, class Size>
unsigned position_in(int dimension, Position position, Size size) {
  if (dimension != 0)
    return position(static_cast<unsigned>(N - 1 - dimension));
  const unsigned row = N < 3 ? position(2) * size(1) + position(1) : position(2);
  return N < 2 ? row * size(0) + position(0) : row;
}

} // namespace detail

// Declares `name()`, which gathers `name(dimension)` in a `type`.
// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a template.
#define VKCC_DETAIL_PER_DIMENSION(type, name, value)                                               \
  std::size_t name(int dimension) const { return value; }                                          \
  type<N> name() const {                                                                           \
    return type<N>::generate([this](int dimension) { return name(dimension); });                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <int N> class h_item;

/// The work-group of this invocation, seen in N dimensions.
template <int N = 1> struct group {
  using id_type = id<N>;
  using range_type = range<N>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = N;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  VKCC_DETAIL_PER_DIMENSION(id, get_group_id,
                            detail::position_in<N>(
                                dimension, [](unsigned axis) { return group_id(axis); },
                                [](unsigned axis) { return num_groups(axis); }))
  VKCC_DETAIL_PER_DIMENSION(range, get_group_range,
                            detail::extent_in<N>(dimension,
                                                 [](unsigned axis) { return num_groups(axis); }))
  VKCC_DETAIL_PER_DIMENSION(id, get_local_id,
                            N == 1 ? __vkcc_local_index()
                                   : detail::position_in<N>(
                                         dimension, [](unsigned axis) { return local_id(axis); },
                                         [](unsigned axis) { return local_size(axis); }))
  VKCC_DETAIL_PER_DIMENSION(range, get_local_range,
                            detail::extent_in<N>(dimension,
                                                 [](unsigned axis) { return local_size(axis); }))
  range<N> get_max_local_range() const { return get_local_range(); }
  std::size_t operator[](int dimension) const { return get_group_id(dimension); }

  std::size_t get_group_linear_id() const { return group<1>{}.get_group_id(0); }
  std::size_t get_group_linear_range() const { return group<1>{}.get_group_range(0); }
  std::size_t get_local_linear_id() const { return __vkcc_local_index(); }
  std::size_t get_local_linear_range() const { return detail::workgroup_size(); }
  bool leader() const { return __vkcc_local_index() == 0; }

  /// Calls `function(h_item)` once for each position of `logical`, which may be of any size. There
  /// is a barrier before and after.
  template <class Function>
  void parallel_for_work_item(const range<N> &logical, Function function) const {
    const auto extent = [&](int dimension) { return static_cast<unsigned>(logical[dimension]); };
    const unsigned row = N > 1 ? extent(N - 1) : 1, plane = N > 2 ? extent(N / 2) * row : row;
    barrier();
    for (unsigned turn = 0, at = __vkcc_local_index(); at < extent(0) * plane;
         ++turn, at += detail::workgroup_size()) {
      const auto position = id<N>::generate([&](int d) {
        return d == 0 ? at / plane : d == N - 1 ? at % row : at % plane / row;
      });
      function(h_item<N>({position, logical}, turn));
    }
    barrier();
  }
  /// The same, with a position for each invocation.
  template <class Function> void parallel_for_work_item(Function function) const {
    barrier();
    function(h_item<N>({get_local_id(), get_local_range()}, 0));
    barrier();
  }
};

/// The subgroup of this invocation.
struct sub_group {
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = unsigned;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  unsigned get_group_linear_id() const { return subgroup::id(); }
  unsigned get_group_linear_range() const { return subgroup::count(); }
  unsigned get_local_linear_id() const { return subgroup::lane(); }
  /// The lanes that this subgroup has; the last of a work-group may have fewer than the others.
  unsigned get_local_linear_range() const { return detail::subgroup_team{}.size(); }
  id<1> get_group_id() const { return get_group_linear_id(); }
  range<1> get_group_range() const { return get_group_linear_range(); }
  id<1> get_local_id() const { return get_local_linear_id(); }
  range<1> get_local_range() const { return get_local_linear_range(); }
  range<1> get_max_local_range() const { return subgroup::size(); }
  bool leader() const { return subgroup::lane() == 0; }
};

/// This invocation's place in the grid, seen in N dimensions.
template <int N = 1> struct nd_item {
  static constexpr int dimensions = N;

  group<N> get_group() const { return {}; }
  std::size_t get_group(int dimension) const { return get_group().get_group_id(dimension); }
  sub_group get_sub_group() const { return {}; }

  VKCC_DETAIL_PER_DIMENSION(id, get_local_id, get_group().get_local_id(dimension))
  VKCC_DETAIL_PER_DIMENSION(range, get_local_range, get_group().get_local_range(dimension))
  VKCC_DETAIL_PER_DIMENSION(range, get_group_range, get_group().get_group_range(dimension))
  VKCC_DETAIL_PER_DIMENSION(id, get_global_id,
                            unsigned(get_group(dimension)) * unsigned(get_local_range(dimension)) +
                                unsigned(get_local_id(dimension)))
  VKCC_DETAIL_PER_DIMENSION(range, get_global_range,
                            unsigned(get_group_range(dimension)) *
                                unsigned(get_local_range(dimension)))
  nd_range<N> get_nd_range() const { return {get_global_range(), get_local_range()}; }

  std::size_t get_global_linear_id() const {
    return item<N>(get_global_id(), get_global_range()).get_linear_id();
  }
  std::size_t get_local_linear_id() const { return get_group().get_local_linear_id(); }
  std::size_t get_group_linear_id() const { return get_group().get_group_linear_id(); }
  void barrier() const { vkcc::barrier(); }
};

template <int N = 1> group<N> this_work_group() { return {}; }
inline sub_group this_sub_group() { return {}; }
template <int N = 1> nd_item<N> this_nd_item() { return {}; }

template <class T> inline constexpr bool is_group_v = detail::same<T, sub_group>;
template <int N> inline constexpr bool is_group_v<group<N>> = true;
template <class T> struct is_group : std::bool_constant<is_group_v<T>> {};

/// A work-item of `parallel_for_work_item`. Its *logical* position is in the loop's range; the
/// *physical* and *global* ones are those of the invocation that runs it.
template <int N = 1> class h_item {
public:
  static constexpr int dimensions = N;

  item<N> get_logical_local() const { return logical_; }
  item<N> get_local() const { return logical_; }
  item<N> get_physical_local() const { return {self().get_local_id(), self().get_local_range()}; }
  item<N> get_global() const { return {self().get_global_id(), self().get_global_range()}; }

#define VKCC_DETAIL_ID_AND_RANGE(name)                                                             \
  VKCC_DETAIL_PER_DIMENSION(id, name##_id, name().get_id(dimension))                               \
  VKCC_DETAIL_PER_DIMENSION(range, name##_range, name().get_range(dimension))

  VKCC_DETAIL_ID_AND_RANGE(get_logical_local)
  VKCC_DETAIL_ID_AND_RANGE(get_local)
  VKCC_DETAIL_ID_AND_RANGE(get_physical_local)
  VKCC_DETAIL_ID_AND_RANGE(get_global)

#undef VKCC_DETAIL_ID_AND_RANGE

private:
  friend struct group<N>;
  template <class, int, unsigned> friend class private_memory;

  h_item(const item<N> &logical, unsigned turn) : logical_(logical), turn_(turn) {}
  static nd_item<N> self() { return {}; }

  item<N> logical_;
  /// How many work-items this invocation has run before, in this loop.
  unsigned turn_;
};

#undef VKCC_DETAIL_PER_DIMENSION

/// The members of `group` as functions.
template <int N, class Function>
void parallel_for_work_item(group<N> g, const std::type_identity_t<range<N>> &logical,
                            Function function) {
  g.parallel_for_work_item(logical, function);
}
template <int N, class Function> void parallel_for_work_item(group<N> g, Function function) {
  g.parallel_for_work_item(function);
}

/// A T for each logical work-item, which lasts from one `parallel_for_work_item` to the next. An
/// invocation can hold those of `Capacity` work-items.
template <class T, int N = 1, unsigned Capacity = (sizeof(T) < 256 ? 256 / sizeof(T) : 1)>
class private_memory {
public:
  template <int M> private_memory(const group<M> &) {}

  template <int M> T &operator()(const h_item<M> &work_item) {
    VKCC_DETAIL_REQUIRE(work_item.turn_ < Capacity,
                        "private_memory needs a larger Capacity for this range");
    return values_[work_item.turn_];
  }

private:
  T values_[Capacity];
};

} // namespace vkcc
