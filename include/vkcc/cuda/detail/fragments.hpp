// A matrix in the registers of a warp, laid out as PTX's `mma` has it. `wmma` and PTX both build on
// this.
//
// A matrix is cut into blocks of 8 lines, each of four runs. A line is a row, or a column of `b`.
// Lane 4·i + j holds run j of line i of every block. A run is a word, or two elements of a sum.
#pragma once

#include "../../detail/matrix_elements.hpp"
#include "../cuda_bf16.h"
#include "../cuda_fp16.h"
#include "warp.hpp"

namespace vkcc::detail {
template <> inline constexpr matrix_element element_code<__half> = matrix_element::f16;
template <> inline constexpr matrix_element element_code<__nv_bfloat16> = matrix_element::bf16;
} // namespace vkcc::detail

namespace vkcc::cuda {

using detail::matrix_part;

template <class T, unsigned Rows, unsigned Columns, matrix_part Part> struct tile {
  static constexpr bool is_b = Part == matrix_part::b;
  static constexpr unsigned count = Rows * Columns / 32, words = count * sizeof(T) / 4;
  static constexpr unsigned run = Part == matrix_part::sum ? 2 : sizeof(T) < 4 ? 4 / sizeof(T) : 1;
  /// How many blocks lie side by side, and how many follow each other along a line.
  static constexpr unsigned across = (is_b ? Columns : Rows) / 8, along = count / run / across;
  static constexpr unsigned kind =
      detail::matrix_kind(Rows, Columns, Part, detail::element_code<T>);

  T x[count];

  /// The index of a block's first element.
  static constexpr unsigned start(unsigned line_block, unsigned step) {
    return run * (is_b ? line_block * along + step : step * across + line_block);
  }

  /// Calls `f(index, row, column)` for this lane's elements.
  template <class F> static void for_own(F f) {
#pragma unroll
    for (unsigned i = 0; i < count; ++i) {
      const unsigned block = i / run / along, step = i / run % along;
      const unsigned line = block * 8 + lane() / 4, place = (step * 4 + lane() % 4) * run + i % run;
      f(start(block, step) + i % run, is_b ? place : line, is_b ? line : place);
    }
  }

  /// A block's run, from another lane.
  struct run_of {
    T x[run];
    run_of(const tile &own, unsigned line_block, unsigned step, unsigned from) {
      unsigned parts[sizeof x / 4];
      __builtin_memcpy(parts, &own.x[start(line_block, step)], sizeof x);
#pragma unroll
      for (unsigned &part : parts)
        part = __vkcc_warp_shuffle(part, from, 0);
      __builtin_memcpy(static_cast<void *>(x), parts, sizeof x);
    }
  };

  /// The device's own matrix has its blocks line by line. This is the place here of its word `i`.
  static constexpr unsigned own_word(unsigned i) {
    constexpr unsigned in_run = run * sizeof(T) / 4;
    return start(i / in_run / along, i / in_run % along) / run * in_run + i % in_run;
  }

  /// To and from the device's own matrix.
  unsigned handle() const {
    unsigned parts[words], matrix = __vkcc_matrix_fill(kind, 0);
    __builtin_memcpy(parts, x, sizeof x);
#pragma unroll
    for (unsigned i = 0; i < words; ++i)
      matrix = __vkcc_matrix_with_word(kind, matrix, i, parts[own_word(i)]);
    return matrix;
  }
  static tile of(unsigned matrix) {
    unsigned parts[words];
#pragma unroll
    for (unsigned i = 0; i < words; ++i)
      parts[own_word(i)] = __vkcc_matrix_word(kind, matrix, i);
    return __builtin_bit_cast(tile, parts);
  }

  /// The part that starts at a block, with zeros where it passes the edge.
  template <unsigned R, unsigned C> tile<T, R, C, Part> part(unsigned line_block) const {
    using Cut = tile<T, R, C, Part>;
    Cut cut{};
#pragma unroll
    for (unsigned i = 0; i < Cut::count; ++i)
      if (const unsigned block = i / run / Cut::along, step = i / run % Cut::along;
          line_block + block < across && step < along)
        cut.x[Cut::start(block, step) + i % run] = x[start(line_block + block, step) + i % run];
    return cut;
  }
};

/// Of a float, a product of tf32 uses only the upper bits.
template <class T> T as_factor(T x) {
  if constexpr (__is_same(T, float))
    return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, x) & ~0x1fffU);
  else
    return x;
}

template <class D, class A, class B, class C, unsigned M, unsigned N, unsigned K>
tile<D, M, N, matrix_part::sum> plain_product(const tile<A, M, K, matrix_part::a> &a,
                                              const tile<B, K, N, matrix_part::b> &b,
                                              const tile<C, M, N, matrix_part::sum> &c) {
  using TileA = tile<A, M, K, matrix_part::a>;
  using TileB = tile<B, K, N, matrix_part::b>;
  typename detail::widened_sum<D>::type sums[M * N / 32];
#pragma unroll
  for (unsigned i = 0; i < c.count; ++i)
    sums[i] = c.x[i];
#pragma nounroll
  for (unsigned j = 0; j < 4; ++j)
#pragma unroll
    for (unsigned step = 0; step < TileA::along; ++step)
#pragma unroll
      for (unsigned column = 0; column < N / 4; ++column) {
        const typename TileB::run_of right(b, column / 2, step,
                                           (lane() % 4 * 2 + column % 2) * 4 + j);
#pragma unroll
        for (unsigned row = 0; row < M / 8; ++row) {
          const typename TileA::run_of left(a, row, step, lane() / 4 * 4 + j);
          auto &sum = sums[c.start(row, column / 2) + column % 2];
#pragma unroll
          for (unsigned k = 0; k < TileA::run; ++k)
            sum = detail::add_product(sum, as_factor(left.x[k]), as_factor(right.x[k]));
        }
      }
  tile<D, M, N, matrix_part::sum> d;
#pragma unroll
  for (unsigned i = 0; i < c.count; ++i)
    d.x[i] = D(sums[i]);
  return d;
}

/// `a * b + c`. Matrix units get it in parts of 16 rows, padded to a shape that NVIDIA's have.
template <class D, class A, class B, class C, unsigned M, unsigned N, unsigned K>
tile<D, M, N, matrix_part::sum> product(const tile<A, M, K, matrix_part::a> &a,
                                        const tile<B, K, N, matrix_part::b> &b,
                                        const tile<C, M, N, matrix_part::sum> &c) {
  if constexpr (sizeof(A) <= 2 && __is_same(C, D))
    if (__vkcc_has_matrices()) {
      constexpr unsigned n = N == 8 && !__is_same(A, __nv_bfloat16) ? 8 : 16;
      constexpr unsigned k = __is_same(A, __half) ? K : 32 / sizeof(A);
      using Sum = tile<D, 16, n, matrix_part::sum>;
      tile<D, M, N, matrix_part::sum> d;
#pragma unroll
      for (unsigned row = 0; row < M / 8; row += 2)
#pragma unroll
        for (unsigned column = 0; column < N / 8; column += 2) {
          Sum sum{};
          const auto pair = [&](auto f) {
#pragma unroll
            for (unsigned i = 0; i < Sum::count; ++i)
              if (const unsigned r = row + i / 2 % 2, s = column + i / 4; r < M / 8 && s < N / 8)
                f(sum.x[i], c.start(r, s) + i % 2);
          };
          pair([&](D &element, unsigned at) { element = c.x[at]; });
          sum = Sum::of(__vkcc_matrix_mad(Sum::kind, a.template part<16, k>(row).handle(),
                                          b.template part<k, n>(column).handle(), sum.handle()));
          pair([&](D element, unsigned at) { d.x[at] = element; });
        }
      return d;
    }
  return plain_product<D>(a, b, c);
}

/// The same, with a sum that is clamped to the finite numbers of its type.
template <class D, class A, class B, class C, unsigned M, unsigned N, unsigned K>
tile<D, M, N, matrix_part::sum> clamped_product(const tile<A, M, K, matrix_part::a> &a,
                                                const tile<B, K, N, matrix_part::b> &b,
                                                const tile<C, M, N, matrix_part::sum> &c) {
  constexpr double most = sizeof(D) == 2 ? 65504 : sizeof(D) == 4 ? __FLT_MAX__ : __DBL_MAX__;
  using Sum = typename detail::widened_sum<D>::type;
  auto d = product<D>(a, b, __is_same(D, int) ? tile<C, M, N, matrix_part::sum>{} : c);
#pragma unroll
  for (unsigned i = 0; i < c.count; ++i)
    if constexpr (const Sum x = d.x[i]; __is_same(D, int))
      d.x[i] = __builtin_elementwise_add_sat(x, c.x[i]);
    else
      d.x[i] = D(x != x ? 0 : x > Sum(most) ? Sum(most) : x < -Sum(most) ? -Sum(most) : x);
  return d;
}

} // namespace vkcc::cuda
