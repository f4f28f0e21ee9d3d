// Measures an implementation of a function against the truth.
#pragma once

#include "functions.hpp"

#include <functional>
#include <string>
#include <vector>

namespace accuracy {

template <class T> struct Implementation {
  /// Never called by two threads at once.
  std::function<std::vector<Results<T>>(const std::vector<Arguments<T>> &)> run;
  /// It may then take any denormal argument for zero, and give zero for a denormal result.
  bool flushes_denormals = false;
};

struct Outcome {
  /// The largest, in ULP. A wrong NaN, infinity, sign of zero or integer counts as infinite.
  double error = 0;
  std::string worst_case;
  unsigned long failures = 0; ///< how many results were past the bound
};

/// Tries the special arguments, and `count` random ones.
template <class T>
Outcome sweep(const Function<T> &function, const Implementation<T> &implementation,
              unsigned long count);

} // namespace accuracy
