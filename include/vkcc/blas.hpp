// Matrix products on buffers. Link vkcc::blas; docs/matrices.md is the manual.
#pragma once

#include "detail/half.hpp"
#include "runtime.hpp"

namespace vkcc {

/// A matrix in a buffer, by rows.
template <class T> struct MatrixView {
  /// `stride` counts the elements from one row to the next; 0 means `columns`.
  MatrixView(const BufferView<T> &elements, std::size_t rows, std::size_t columns,
             std::size_t stride = 0)
      : elements(elements), rows(rows), columns(columns), stride(stride != 0 ? stride : columns) {}

  /// The same elements, with rows and columns exchanged.
  MatrixView transposed() const {
    MatrixView other = *this;
    std::swap(other.rows, other.columns);
    other.by_columns = !by_columns;
    return other;
  }

  BufferView<T> elements;
  std::size_t rows, columns, stride;
  bool by_columns = false;
};

/// Queues `c = alpha * a * b + beta * c`. T is float, double, half or bfloat16, and Result is T or,
/// for the last two, float.
template <class T, class Result>
void gemm(const Device &device, const Queue &queue, const MatrixView<T> &a, const MatrixView<T> &b,
          const MatrixView<Result> &c, double alpha = 1, double beta = 0);

template <class T, class Result>
void gemm(const Device &device, const MatrixView<T> &a, const MatrixView<T> &b,
          const MatrixView<Result> &c, double alpha = 1, double beta = 0) {
  gemm(device, device, a, b, c, alpha, beta);
}

} // namespace vkcc
