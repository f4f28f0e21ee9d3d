// Products of floats whose lines are aligned to 16 bytes.
//
// Each thread keeps 8 rows of c in registers. While it multiplies one pair of tiles from shared
// memory, the next pair is on its way from the buffers.
#include "product.hpp"

namespace vkcc::blas {

struct alignas(16) Four {
  float x[4];
};

template <unsigned Lines, unsigned Depth> struct alignas(16) Tile {
  /// The padding spreads the stores of a transposition over the banks.
  float x[Depth][Lines + 4];

  template <bool Along, class From> void fill(const From &feed) {
    feed.deliver([&](const auto &piece, unsigned line, unsigned k) {
#pragma unroll
      for (unsigned i = 0; i < 4; ++i)
        x[Along ? k + i : k][Along ? line : line + i] = __builtin_bit_cast(float, piece.words[i]);
    });
  }
};

template <Tiling Size, bool AlongA, bool AlongB>
VKCC_WORKGROUP(Size.threads)
void multiply(Product<float> p) {
  // 32 threads in a row make 8 by 4 of them, each with runs of four rows and four columns.
  constexpr unsigned rows = 8, columns = Size.rows * Size.columns / Size.threads / rows;
  constexpr unsigned teams_down = Size.rows / (8 * rows);
  VKCC_SHARED Tile<Size.rows, Size.depth> left[2];
  VKCC_SHARED Tile<Size.columns, Size.depth> right[2];
  const Share<float> share(p, Size);
  const unsigned team = local_id(0) / 32;
  // NVIDIA's GPUs read shared memory twice as fast if each four threads make a square.
  const unsigned row = team % teams_down * 8 * rows + local_id(0) / 2 % 8 * 4;
  const unsigned column =
      team / teams_down * 4 * columns + (local_id(0) / 16 % 2 * 2 + local_id(0) % 2) * 4;
  Feed<float, Size.rows, Size.depth, AlongA, Size.threads> a(static_cast<const float *>(p.a) +
                                                                 share.matrix * p.stride_a,
                                                             p.lda, share.row, p.m, share.first);
  Feed<float, Size.columns, Size.depth, AlongB, Size.threads> b(
      static_cast<const float *>(p.b) + share.matrix * p.stride_b, p.ldb, share.column, p.n,
      share.first);

  float sums[columns][rows]{};
  unsigned unread = share.end > share.first ? share.end - share.first : 0;
  a.fetch(unread);
  b.fetch(unread);
  for (unsigned turn = 0; unread != 0; turn ^= 1) {
    left[turn].template fill<AlongA>(a);
    right[turn].template fill<AlongB>(b);
    barrier();
    unread -= std::min(unread, Size.depth);
    a.fetch(unread);
    b.fetch(unread);
#pragma unroll
    for (unsigned k = 0; k < Size.depth; ++k)
#pragma unroll
      for (unsigned j = 0; j < columns; ++j)
#pragma unroll
        for (unsigned i = 0; i < rows; ++i)
          sums[j][i] += left[turn].x[k][row + i / 4 * 32 + i % 4] *
                        right[turn].x[k][column + j / 4 * 16 + j % 4];
  }

  float *c = static_cast<float *>(p.c) + share.result * p.stride_c;
#pragma unroll
  for (unsigned j = 0; j < columns; ++j)
#pragma unroll
    for (unsigned i = 0; i < rows; i += 4)
      if (const unsigned x = share.row + row + i * 8,
          y = share.column + column + j / 4 * 16 + j % 4;
          x < unsigned(p.m) && y < unsigned(p.n)) {
        Four &stored = *reinterpret_cast<Four *>(c + std::size_t{y} * unsigned(p.ldc) + x);
        Four result = share.beta == 0 ? Four{} : stored;
#pragma unroll
        for (unsigned e = 0; e < 4; ++e)
          result.x[e] = share.alpha * sums[j][i + e] + share.beta * result.x[e];
        stored = result;
      }
}

VKCC_BLAS_EXPORT_LAYOUTS("small_", multiply, small_tiling);
VKCC_BLAS_EXPORT_LAYOUTS("large_", multiply, large_tiling);

} // namespace vkcc::blas
