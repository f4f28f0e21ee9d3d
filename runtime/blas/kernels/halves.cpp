// Products of half and bfloat16 on matrix units, for lines that are aligned to 16 bytes.
//
// Each of four subgroups keeps 4 by 4 matrices of sums. While they multiply one pair of tiles from
// shared memory, the next pair is on its way from the buffers.
#include "product.hpp"

#include <vkcc/matrix.hpp>

namespace vkcc::blas {

template <class T, unsigned Side, bool Along> struct alignas(16) Tile {
  static constexpr unsigned lines = 8 * Side, depth = matrix_tiling(Side, 0).depth;
  /// The padding spreads the rows of a matrix over the banks.
  static constexpr unsigned stride = (Along ? depth : lines) + 8;
  using Source = Feed<T, lines, depth, Along, Side == 16 ? 128 : 32>;

  T x[(Along ? lines : depth) * stride];

  T *at(unsigned line, unsigned k) { return &x[Along ? line * stride + k : k * stride + line]; }

  void fill(const Source &feed) {
    feed.deliver([&](const Source::Piece &piece, unsigned line, unsigned k) {
      __builtin_memcpy(__builtin_assume_aligned(at(line, k), 16), &piece, sizeof piece);
    });
  }

  template <matrix_use Use> auto load(unsigned line, unsigned k) {
    return matrix<T, Side, Side, Use>::load(
        at(line, k), stride,
        Along == (Use == matrix_use::a) ? matrix_layout::row_major : matrix_layout::column_major);
  }
};

template <class T, unsigned Side, bool AlongA, bool AlongB>
void multiply_on_units(const Product<float> &p, Form form, const Share<float> &share, const T *a,
                       const T *b) {
  using Left = Tile<T, Side, AlongA>;
  using Right = Tile<T, Side, AlongB>;
  using Sum = matrix<float, Side, Side, matrix_use::sum>;
  VKCC_SHARED Left left[2];
  VKCC_SHARED Right right[2];
  alignas(16) VKCC_SHARED float finished[4][Side * Side];
  const unsigned row = subgroup::id() % 2 * 4 * Side, column = subgroup::id() / 2 * 4 * Side;
  typename Left::Source from_a(a, p.lda, share.row, p.m, share.first);
  typename Right::Source from_b(b, p.ldb, share.column, p.n, share.first);

  Sum sums[4][4];
  unsigned unread = share.end > share.first ? share.end - share.first : 0;
  from_a.fetch(unread);
  from_b.fetch(unread);
  for (unsigned turn = 0; unread != 0; turn ^= 1) {
    left[turn].fill(from_a);
    right[turn].fill(from_b);
    barrier();
    unread -= std::min(unread, Left::depth);
    from_a.fetch(unread);
    from_b.fetch(unread);
#pragma unroll
    for (unsigned k = 0; k < Left::depth; k += Side)
#pragma unroll
      for (unsigned j = 0; j < 4; ++j)
#pragma unroll
        for (unsigned i = 0; i < 4; ++i)
          sums[j][i] = multiply_add(left[turn].template load<matrix_use::a>(row + i * Side, k),
                                    right[turn].template load<matrix_use::b>(column + j * Side, k),
                                    sums[j][i]);
  }

  float *own = finished[subgroup::id()];
#pragma unroll
  for (unsigned block = 0; block < 16; ++block) {
    sums[block / 4][block % 4].store(own, Side, matrix_layout::column_major);
    subgroup::barrier();
#pragma nounroll
    for (unsigned i = subgroup::lane(); i < Side * Side; i += subgroup::size())
      if (const std::int64_t x = share.row + row + block % 4 * Side + i % Side,
          y = share.column + column + block / 4 * Side + i / Side;
          x < p.m && y < p.n) {
        const std::int64_t index = share.result * p.stride_c + y * p.ldc + x;
        if (form.result == Number::f32)
          update_as<float>(p.c, index, share.alpha * own[i], share.beta);
        else
          update_as<T>(p.c, index, share.alpha * own[i], share.beta);
      }
    subgroup::barrier();
  }
}

template <class T, unsigned Side, bool AlongA, bool AlongB>
void multiply(Product<float> p, Form form) {
  constexpr Tiling size = matrix_tiling(Side, 0);
  const Share<float> share(p, size, form.half_factors);
  const T *a = static_cast<const T *>(p.a) + share.matrix * p.stride_a;
  const T *b = static_cast<const T *>(p.b) + share.matrix * p.stride_b;
  if (uses_matrix_units())
    return multiply_on_units<T, Side, AlongA, AlongB>(p, form, share, a, b);
  // The host chooses this kernel only for a device that has the units.
  __vkcc_check(false, "the product needs matrix units");
}

VKCC_BLAS_EXPORT_LAYOUTS("f16_16_", multiply, half, 16);
VKCC_BLAS_EXPORT_LAYOUTS("bf16_16_", multiply, bfloat16, 16);
VKCC_BLAS_EXPORT_LAYOUTS("f16_8_", multiply, half, 8);

} // namespace vkcc::blas
