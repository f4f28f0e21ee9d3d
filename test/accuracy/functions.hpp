// What each entry of functions.def should give.
#pragma once

#include "sample.hpp"

#include <span>
#include <string_view>

namespace accuracy {

/// With 11 more bits than double has, and a far wider range.
using Truth = Results<long double>;

/// Whose ULP measures an error.
enum class Metric {
  real,      ///< each result's own
  absolute,  ///< the same, but for a negative argument at least that of 1
  via_float, ///< as `real`, but the result passes through a float, whose denormals may be flushed
  parts,     ///< as `real`, for a complex result
  whole      ///< that of a complex result's larger part
};

template <class T> struct Function {
  std::string_view name;
  int arity;
  double bound; ///< 0 if the result must be the host's
  Metric metric;
  double low, high; ///< where arguments usually lie
  Truth (*truth)(Arguments<T>);
};

template <class T> std::span<const Function<T>> functions();

/// Throws if there is none.
template <class T> const Function<T> &function_named(std::string_view name);

} // namespace accuracy
