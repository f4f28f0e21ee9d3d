// What the triads share on the host.
#pragma once

#include "problem.hpp"

namespace bench {

/// Launches a kernel that takes `(a, b, c, scale, n)` and sets `a = b + scale · c`.
template <class T> void triad(Problem &problem) {
  const int n = problem.size(1 << 26, 10'000);
  const auto a = problem.output<T>(n);
  const auto b = problem.random<T>(n, -1, 1);
  const auto c = problem.random<T>(n, -1, 1);
  problem.launch({divide_up(n, 256)}, {256}, a, b, c, T(3), n);
  problem.expect(a, [=](int i) { return b[i] + 3.0 * c[i]; }, 1e-6);
}

} // namespace bench
