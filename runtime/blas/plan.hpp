// Chooses the kernels for a matrix product, and launches them.
#pragma once

#include "blas/launcher.hpp"

namespace vkcc::blas {

struct Batch {
  Number factors; ///< the elements of a and b
  Form form;
  std::int64_t count = 1;
  bool listed = false; ///< a, b and c are arrays of pointers
};

/// T is float, double or, for s8, unsigned. The arguments have been checked.
template <class T> void multiply(Launcher &on, Product<T> product, const Batch &batch);

} // namespace vkcc::blas
