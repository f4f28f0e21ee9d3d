// CUB's collectives for a warp, or for logical warps of fewer lanes.
#pragma once

#include "cub_basics.hpp"

namespace cub {
namespace detail {

/// A warp holds several logical ones only if their size is a power of two.
template <int Lanes> struct logical_warp {
  static_assert(Lanes >= 1 && Lanes <= 32, "a logical warp has 1 to 32 threads");
  struct TempStorage {};

  logical_warp(TempStorage &) {}

protected:
  static unsigned first() { return (Lanes & (Lanes - 1)) == 0 ? LaneId() & -Lanes : 0; }
  static int rank() { return LaneId() - first(); }
  template <class T> static T from(T value, int other) {
    return T(vkcc::cuda::shuffle(~0U >> (32 - Lanes) << first(), value, (first() + other) % 32));
  }
};

} // namespace detail

/// The first lane gets the result.
template <class T, int Lanes = 32, int = 0> struct WarpReduce : detail::logical_warp<Lanes> {
  using detail::logical_warp<Lanes>::logical_warp;

  template <class Op> T Reduce(T value, Op op, int valid = Lanes) const {
#pragma unroll
    for (int reach = 1; reach < Lanes; reach *= 2) {
      const T later = this->from(value, this->rank() + reach);
      if (this->rank() + reach < valid)
        value = op(value, later);
    }
    return value;
  }
  T Sum(T value, int valid = Lanes) const { return Reduce(value, cub::Sum{}, valid); }
  T Max(T value, int valid = Lanes) const { return Reduce(value, cub::Max{}, valid); }
  T Min(T value, int valid = Lanes) const { return Reduce(value, cub::Min{}, valid); }
};

template <class T, int Lanes = 32, int = 0> struct WarpScan : detail::logical_warp<Lanes> {
  using detail::logical_warp<Lanes>::logical_warp;

  T Broadcast(T value, unsigned lane) const { return this->from(value, lane); }

  /// Each takes, last and optionally, a place for the result over all lanes.
  template <class Op, class... Total>
  void InclusiveScan(T value, T &result, Op op, Total &...total) const {
#pragma unroll
    for (int reach = 1; reach < Lanes; reach *= 2) {
      const T earlier = this->from(value, this->rank() - reach);
      if (this->rank() >= reach)
        value = op(earlier, value);
    }
    result = value;
    ((total = Broadcast(value, Lanes - 1)), ...);
  }
  template <class Op, class... Total, detail::if_operator<Op, T> = 0>
  void ExclusiveScan(T value, T &result, Op op, Total &...total) const {
    InclusiveScan(value, value, op, total...);
    result = this->from(value, this->rank() - 1);
  }
  template <class Op, class... Total, detail::if_operator<Op, T> = 0>
  void ExclusiveScan(T value, T &result, T initial, Op op, Total &...total) const {
    ExclusiveScan(value, value, op, total...);
    result = this->rank() == 0 ? initial : T(op(initial, value));
  }
  template <class... Total> void InclusiveSum(T value, T &result, Total &...total) const {
    InclusiveScan(value, result, Sum{}, total...);
  }
  template <class... Total> void ExclusiveSum(T value, T &result, Total &...total) const {
    ExclusiveScan(value, result, T{}, Sum{}, total...);
  }
};

} // namespace cub
