// What the matrix multiplications share on the host.
#pragma once

#include "problem.hpp"

namespace bench {

/// Launches a kernel that takes `(a, b, c, n)` and sets `c = a · b`, all n × n and row-major.
template <class Size = int>
void matrix_product(Problem &problem, int n, Extent grid, Extent block) {
  const auto a = problem.random<float>(n * n, -1, 1);
  const auto b = problem.random<float>(n * n, -1, 1);
  const auto c = problem.output<float>(n * n);
  problem.launch(grid, block, a, b, c, Size(n));
  const auto reference = [=](int i) {
    double sum = 0;
    for (int k = 0; k < n; ++k)
      sum += static_cast<double>(a[i / n * n + k]) * b[k * n + i % n];
    return sum;
  };
  problem.expect(c, reference, 1e-3, problem.size(8192, n * n));
}

} // namespace bench
