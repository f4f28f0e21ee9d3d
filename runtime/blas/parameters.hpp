// What the host passes to the kernels of the BLAS. Matrices are stored by columns.
#pragma once

#include <cstdint>

namespace vkcc::blas {

enum class Number : std::uint8_t { f16, bf16, f32, f64, s8, s32 };

/// c = alpha·a·b + beta·c, with sums of type T. For float it just fits the push constants.
///
/// The grid counts tiles of c, then parts of k, then the matrices of a batch. Each part has a c of
/// its own.
template <class T> struct Product {
  const void *a, *b;
  void *c;
  const void *alpha_at, *beta_at; ///< null, or where the device has the factor
  std::int64_t stride_a, stride_b, stride_c;
  T alpha, beta;
  std::int32_t m, n, k, lda, ldb, ldc;
};

/// What some kernels learn at run time, and others have built in.
struct Form {
  Number result;
  bool half_factors;
  bool transposes_a, transposes_b;
};

/// A workgroup's share of a product.
struct Tiling {
  unsigned rows, columns, depth, threads;
};
constexpr Tiling general_tiling{64, 64, 8, 256};
constexpr Tiling small_tiling{64, 64, 8, 64};
constexpr Tiling large_tiling{128, 128, 8, 256};
/// Four subgroups work on it.
constexpr Tiling matrix_tiling(unsigned side, unsigned lanes) {
  return {8 * side, 8 * side, 32, 4 * lanes};
}
/// Each part of k is a multiple of this.
constexpr unsigned part_unit = 32;

/// A factor that the host or the device holds.
template <class T> struct Factor {
  const T *at;
  T value;

  T get() const { return at ? *at : value; }
};

template <class T> struct Vector {
  T *first;
  std::int64_t step;

  T &operator[](std::int64_t index) const { return first[index * step]; }
};

/// A matrix as an operation sees it, after any transposition.
template <class T> struct Strided {
  T *first;
  std::int32_t row_step, column_step;

  T &at(std::int64_t row, std::int64_t column) const {
    return first[row * row_step + column * column_step];
  }
};

enum class Update : std::uint8_t { scale, add, copy, swap, rotate };
enum class Fold : std::uint8_t { dot, magnitudes, norm, largest, smallest };

template <class T> struct Folded {
  T sum, of_small, of_large; ///< a norm sums the squares of small and large numbers apart
  std::int32_t index;
};

constexpr unsigned vector_threads = 256;
/// How many elements of its result a workgroup of gemv computes.
constexpr unsigned gemv_results = 8;
constexpr unsigned geam_side = 16;

} // namespace vkcc::blas
