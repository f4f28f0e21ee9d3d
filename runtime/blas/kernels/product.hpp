// What all kernels for matrix products share: where a workgroup works, and how it writes.
#pragma once

#include "../parameters.hpp"

#include <vkcc/kernel.hpp>

#include <algorithm>

namespace vkcc::blas {

template <class T> T factor(const void *at, T value, bool is_half = false) {
  if constexpr (detail::same<T, float>)
    if (at && is_half)
      return *static_cast<const half *>(at);
  return at ? *static_cast<const T *>(at) : value;
}

/// A workgroup's tile of c, and its part of k.
template <class T> struct Share {
  Share(const Product<T> &product, Tiling tiling, bool half_factors = false)
      : alpha(factor(product.alpha_at, product.alpha, half_factors)),
        beta(factor(product.beta_at, product.beta, half_factors)) {
    const unsigned tiles_down = (product.m + tiling.rows - 1) / tiling.rows;
    const unsigned units = (product.k + part_unit - 1) / part_unit;
    const unsigned length = (units + num_groups(1) - 1) / num_groups(1) * part_unit;
    row = group_id(0) % tiles_down * tiling.rows;
    column = group_id(0) / tiles_down * tiling.columns;
    first = group_id(1) * length;
    // With no alpha, a and b may hold anything.
    end = alpha == 0 ? first : std::min<unsigned>(first + length, product.k);
  }

  T alpha, beta;
  unsigned row, column, first, end;
  std::int64_t matrix = group_id(2), result = matrix * num_groups(1) + group_id(1);
};

/// With no beta, c may hold anything.
template <class Stored, class T> void update_as(void *c, std::int64_t index, T term, T beta) {
  Stored &element = static_cast<Stored *>(c)[index];
  element = Stored(beta == 0 ? term : term + beta * T(element));
}

template <class T> void update(void *c, std::int64_t index, Number stored, T term, T beta) {
  if constexpr (detail::same<T, float>) {
    if (stored == Number::f16)
      return update_as<half>(c, index, term, beta);
    if (stored == Number::bf16)
      return update_as<bfloat16>(c, index, term, beta);
  }
  update_as<T>(c, index, term, beta);
}

/// Moves the tiles of a or b to shared memory, 16 bytes at a time. A line is a row of a or a column
/// of b. With `Along`, a line's elements are adjacent; otherwise the lines are.
template <class T, unsigned Lines, unsigned Depth, bool Along, unsigned FewestThreads> class Feed {
public:
  static constexpr unsigned width = 16 / sizeof(T), pieces = Lines * Depth / width;
  struct alignas(16) Piece {
    unsigned words[4];
  };

  /// Lines past `extent` repeat the last, since their results are never written.
  Feed(const T *matrix, unsigned stride, unsigned first_line, unsigned extent, unsigned first)
      : pieces_(reinterpret_cast<const Piece *>(matrix)),
        step_(Along ? Depth / width : std::size_t{Depth} * (stride / width)) {
    each([&](unsigned i, unsigned line, unsigned k) {
      const unsigned from = std::min(first_line + line, extent - (Along ? 1 : width));
      next_[i] = std::size_t{Along ? from : first + k} * (stride / width) +
                 (Along ? first + k : from) / width;
    });
  }

  /// Reads the next tile, of which only `left` elements of each line exist.
  void fetch(unsigned left) {
    each([&](unsigned i, unsigned, unsigned k) {
      held_[i] = k < left ? pieces_[next_[i]] : Piece{};
      next_[i] += step_;
    });
  }

  /// Calls `f(piece, line, k)` for what this thread has read.
  template <class F> void deliver(F f) const {
    each([&](unsigned i, unsigned line, unsigned k) { f(held_[i], line, k); });
  }

private:
  static constexpr unsigned most = (pieces + FewestThreads - 1) / FewestThreads;

  template <class F> static void each(F f) {
    constexpr unsigned in_row = (Along ? Depth : Lines) / width;
#pragma unroll
    for (unsigned i = 0; i < most; ++i)
      if (const unsigned piece = i * local_size(0) + local_id(0);
          (i + 1) * local_size(0) <= pieces || piece < pieces)
        f(i, Along ? piece / in_row : piece % in_row * width,
          Along ? piece % in_row * width : piece / in_row);
  }

  const Piece *pieces_;
  std::size_t step_;
  std::size_t next_[most]{};
  Piece held_[most]{};
};

} // namespace vkcc::blas

/// Exports a kernel for each way in which a and b may lie. The names end in "nn", "nt", "tn", "tt".
#define VKCC_BLAS_EXPORT_LAYOUTS(name, kernel, ...)                                                \
  VKCC_DETAIL_EXPORT(name "nn", kernel<__VA_ARGS__, false, true>);                                 \
  VKCC_DETAIL_EXPORT(name "nt", kernel<__VA_ARGS__, false, false>);                                \
  VKCC_DETAIL_EXPORT(name "tn", kernel<__VA_ARGS__, true, true>);                                  \
  VKCC_DETAIL_EXPORT(name "tt", kernel<__VA_ARGS__, true, false>)
