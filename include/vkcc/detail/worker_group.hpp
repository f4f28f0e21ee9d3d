// Who shares out a range. Part of <vkcc/workers.hpp>.
#pragma once

#include "index_vector.hpp"
#include "subgroup.hpp"

// NOLINTBEGIN(readability-identifier-naming): alpaka's names.
namespace vkcc {
namespace detail {

enum class level { thread, warp, block, grid };
template <level> struct origin_tag {};
template <level> struct unit_tag {};

/// One worker among `count`. It has no work if `index` is not below `count`.
struct seat {
  unsigned index = 0, count = 1;
};

/// `inner` within `outer`. The numbers stop at 2³² − 1, which leaves the workers from there idle.
constexpr seat nest(seat outer, seat inner) {
  if (outer.index == 0 && outer.count == 1)
    return inner;
  seat both;
  if (outer.index >= outer.count || inner.index >= inner.count ||
      __builtin_mul_overflow(outer.index, inner.count, &both.index) ||
      __builtin_add_overflow(both.index, inner.index, &both.index))
    both.index = ~0U;
  if (__builtin_mul_overflow(outer.count, inner.count, &both.count))
    both.count = ~0U;
  return both;
}

/// This invocation's `Unit` among those of its `Origin`. Warps have only axis 0.
template <level Origin, level Unit, unsigned Axis> seat seat_on_axis() {
  static_assert(Unit <= Origin, "a worker group's unit must not be larger than its origin");
  if constexpr (Unit == Origin || (Axis > 0 && (Origin == level::warp || Unit == level::warp))) {
    return {};
  } else if constexpr (Origin == level::warp) {
    const unsigned left =
        local_size(0) * local_size(1) * local_size(2) - subgroup::id() * subgroup::size();
    return {subgroup::lane(), left < subgroup::size() ? left : subgroup::size()};
  } else if constexpr (Unit == level::warp) {
    const seat rows =
        nest(seat_on_axis<Origin, level::block, 2>(), seat_on_axis<Origin, level::block, 1>());
    const seat block = nest(rows, seat_on_axis<Origin, level::block, 0>());
    return nest(block, {subgroup::id(), subgroup::count()});
  } else if constexpr (Unit == level::block) {
    return {group_id(Axis), num_groups(Axis)};
  } else if constexpr (Origin == level::block) {
    return {local_id(Axis), local_size(Axis)};
  } else {
    return {global_id(Axis), global_size(Axis)};
  }
}

/// Seats along N dimensions from seats along M. The slowest takes in those that are too many.
template <unsigned N, unsigned M> constexpr Vec<seat, N> reshape(const Vec<seat, M> &from) {
  Vec<seat, N> to{};
  for (unsigned i = 0; i < M; ++i) {
    seat &target = to[i + N < M ? 0 : i + N - M];
    target = nest(target, from[i]);
  }
  return to;
}

/// A number or a Vec, as a Vec.
template <class T> constexpr auto as_vec(const T &value) {
  if constexpr (has_elements<T>)
    return value;
  else if constexpr (std::is_enum_v<T>)
    return Vec(static_cast<std::underlying_type_t<T>>(value));
  else if constexpr (std::is_class_v<T>)
    return Vec(+value);
  else
    return Vec(value);
}

/// A position or a count in a launch, whose dimensions are not known. It converts to the flat one.
struct on_axes {
  Vec<unsigned, 3> axes;
  unsigned flat;

  constexpr unsigned x() const { return axes.x(); }
  constexpr unsigned y() const { return axes.y(); }
  constexpr unsigned z() const { return axes.z(); }
  constexpr unsigned product() const { return axes.product(); }
  constexpr operator unsigned() const { return flat; }
};

} // namespace detail

/// Where the workers are counted.
namespace origin {
inline constexpr detail::origin_tag<detail::level::grid> grid;
inline constexpr detail::origin_tag<detail::level::block> block;
inline constexpr detail::origin_tag<detail::level::warp> warp;
inline constexpr detail::origin_tag<detail::level::thread> thread;
} // namespace origin

/// What one worker is. A block is a workgroup, and a warp is a subgroup of the device's size.
namespace unit {
inline constexpr detail::unit_tag<detail::level::block> blocks;
inline constexpr detail::unit_tag<detail::level::warp> warps;
inline constexpr detail::unit_tag<detail::level::thread> threads;
} // namespace unit

template <bool> struct MultiDimensional {};
/// Numbers the workers in one dimension, in row-major order.
inline constexpr MultiDimensional<false> linearized;

/// An index among a count of workers: `{origin, unit}` or `{index, count}`, and optionally
/// `linearized`. Threads that have the same index get the same work.
template <class Index, class Count, class Shape = MultiDimensional<true>> class WorkerGroup {
public:
  constexpr WorkerGroup(Index index, Count count, Shape = {}) : index_(index), count_(count) {}

  /// With N dimensions. The slowest takes in the axes that are left over.
  template <unsigned N> constexpr Vec<unsigned, N> idx() const {
    return Vec<unsigned, N>::generate([all = seats<N>()](unsigned i) { return all[i].index; });
  }
  template <unsigned N> constexpr Vec<unsigned, N> size() const {
    return Vec<unsigned, N>::generate([all = seats<N>()](unsigned i) { return all[i].count; });
  }
  /// With the group's own dimensions. Those of a launch have `x()`, `y()` and `z()`, and convert to
  /// the flat number.
  constexpr auto idx() const {
    if constexpr (follows_launch)
      return detail::on_axes{idx<3>(), idx<1>()};
    else
      return idx<own_dimensions>();
  }
  constexpr auto size() const {
    if constexpr (follows_launch)
      return detail::on_axes{size<3>(), size<1>()};
    else
      return size<own_dimensions>();
  }

  template <unsigned N> constexpr Vec<detail::seat, N> seats() const {
    return detail::reshape<N>(detail::reshape<own_dimensions>(locate(index_, count_)));
  }

private:
  template <detail::level Origin, detail::level Unit>
  static Vec<detail::seat, 3> locate(detail::origin_tag<Origin>, detail::unit_tag<Unit>) {
    return {detail::seat_on_axis<Origin, Unit, 2>(), detail::seat_on_axis<Origin, Unit, 1>(),
            detail::seat_on_axis<Origin, Unit, 0>()};
  }
  template <class I, class C> static constexpr auto locate(const I &index, const C &count) {
    static_assert(!std::is_empty_v<I> && !std::is_empty_v<C>,
                  "a WorkerGroup takes an origin and a unit, or an index and a count");
    constexpr unsigned n = decltype(detail::as_vec(count))::dim();
    static_assert(decltype(detail::as_vec(index))::dim() == n,
                  "a WorkerGroup's index and count must have the same dimensions");
    return Vec<detail::seat, n>::generate([&](unsigned i) {
      return detail::seat{unsigned(detail::as_vec(index)[i]), unsigned(detail::as_vec(count)[i])};
    });
  }

  static constexpr bool is_linear =
      std::is_same_v<Shape, MultiDimensional<false>> ||
      std::is_same_v<Index, detail::origin_tag<detail::level::warp>> ||
      std::is_same_v<Count, detail::unit_tag<detail::level::warp>>;
  static constexpr bool follows_launch = std::is_empty_v<Index> && !is_linear;
  static constexpr unsigned own_dimensions = [] {
    if constexpr (detail::has_elements<Count>)
      return is_linear ? 1 : Count::dim();
    else
      return follows_launch ? 3 : 1;
  }();

  Index index_;
  Count count_;
};

namespace worker {
inline constexpr WorkerGroup threadsInGrid{origin::grid, unit::threads};
inline constexpr WorkerGroup blocksInGrid{origin::grid, unit::blocks};
inline constexpr WorkerGroup threadsInBlock{origin::block, unit::threads};
inline constexpr WorkerGroup linearThreadsInGrid{origin::grid, unit::threads, linearized};
inline constexpr WorkerGroup linearBlocksInGrid{origin::grid, unit::blocks, linearized};
inline constexpr WorkerGroup linearThreadsInBlock{origin::block, unit::threads, linearized};
/// The lanes that this subgroup really has.
inline constexpr WorkerGroup linearThreadsInWarp{origin::warp, unit::threads};
/// These two count a partial subgroup too.
inline constexpr WorkerGroup linearWarpsInBlock{origin::block, unit::warps};
inline constexpr WorkerGroup linearWarpsInGrid{origin::grid, unit::warps};
/// Index 0 of 1: every thread visits the whole range.
inline constexpr WorkerGroup allThreads{origin::thread, unit::threads};
} // namespace worker

} // namespace vkcc
// NOLINTEND(readability-identifier-naming)
