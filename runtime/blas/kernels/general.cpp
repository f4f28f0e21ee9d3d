// Products of any type, size and alignment, and the sum of their parts.
#include "product.hpp"

namespace vkcc::blas {

/// With `Listed`, a batch is an array of pointers.
template <bool Listed, class T, class Void>
T *matrix_of(Void *first, std::int64_t index, std::int64_t stride) {
  if constexpr (Listed)
    return static_cast<T *const *>(first)[index];
  else
    return static_cast<T *>(first) + index * stride;
}

template <class In, class T>
void fill_tile(T (&tile)[general_tiling.depth][general_tiling.rows + 4], const In *matrix,
               std::size_t stride, bool along, unsigned first_line, unsigned extent, unsigned first,
               unsigned end) {
  constexpr unsigned lines = general_tiling.rows, depth = general_tiling.depth;
#pragma unroll
  for (unsigned i = 0; i < lines * depth; i += general_tiling.threads) {
    const unsigned own = i + local_id(0);
    const unsigned line = along ? own / depth : own % lines, k = along ? own % depth : own / lines;
    const std::size_t x = first_line + line, y = first + k;
    tile[k][line] =
        x < extent && y < end ? T(matrix[along ? x * stride + y : y * stride + x]) : T(0);
  }
}

template <class In, class T, bool Listed>
VKCC_WORKGROUP(general_tiling.threads)
void multiply(Product<T> p, Form form) {
  constexpr unsigned side = general_tiling.rows, depth = general_tiling.depth;
  VKCC_SHARED T left[depth][side + 4], right[depth][side + 4];
  const Share<T> share(p, general_tiling, form.half_factors);
  const unsigned row = local_id(0) % 16, column = local_id(0) / 16;
  T sums[4][4]{};
  for (unsigned first = share.first; first < share.end; first += depth) {
    fill_tile(left, matrix_of<Listed, const In>(p.a, share.matrix, p.stride_a), p.lda,
              form.transposes_a, share.row, p.m, first, share.end);
    fill_tile(right, matrix_of<Listed, const In>(p.b, share.matrix, p.stride_b), p.ldb,
              !form.transposes_b, share.column, p.n, first, share.end);
    barrier();
    for (unsigned k = 0; k < depth; ++k)
#pragma unroll
      for (unsigned i = 0; i < 16; ++i)
        sums[i / 4][i % 4] += left[k][row + i % 4 * 16] * right[k][column + i / 4 * 16];
    barrier();
  }
  void *c = Listed ? matrix_of<Listed, char>(p.c, share.matrix, 0) : p.c;
#pragma nounroll
  for (unsigned i = 0; i < 16; ++i)
    if (const std::int64_t x = share.row + row + i % 4 * 16, y = share.column + column + i / 4 * 16;
        x < p.m && y < p.n)
      update(c, share.result * p.stride_c + y * p.ldc + x, form.result,
             share.alpha * sums[i / 4][i % 4], share.beta);
}

/// `p.a` holds `p.k` packed parts for each matrix of the batch.
template <class T> VKCC_WORKGROUP(vector_threads) void add_parts(Product<T> p, Form form) {
  const std::int64_t size = std::int64_t{p.m} * p.n, own = global_id(0), matrix = group_id(2);
  if (own >= size)
    return;
  const T alpha = factor(p.alpha_at, p.alpha, form.half_factors);
  T sum = 0;
  for (int part = 0; part < p.k && alpha != 0; ++part)
    sum += static_cast<const T *>(p.a)[(matrix * p.k + part) * size + own];
  const unsigned column = global_id(0) / p.m, row = global_id(0) % p.m;
  update(p.c, matrix * p.stride_c + std::int64_t{column} * p.ldc + row, form.result, alpha * sum,
         factor(p.beta_at, p.beta, form.half_factors));
}

#define VKCC_BLAS_GENERAL(name, In, T)                                                             \
  VKCC_DETAIL_EXPORT("general_" name, multiply<In, T, false>);                                     \
  VKCC_DETAIL_EXPORT("listed_" name, multiply<In, T, true>)

// Integers are unsigned here, so that their sums wrap round.
VKCC_BLAS_GENERAL("f16", half, float);
VKCC_BLAS_GENERAL("bf16", bfloat16, float);
VKCC_BLAS_GENERAL("f32", float, float);
VKCC_BLAS_GENERAL("f64", double, double);
VKCC_BLAS_GENERAL("s8", signed char, unsigned);
VKCC_DETAIL_EXPORT("add_parts_f32", add_parts<float>);
VKCC_DETAIL_EXPORT("add_parts_f64", add_parts<double>);
VKCC_DETAIL_EXPORT("add_parts_s32", add_parts<unsigned>);

} // namespace vkcc::blas
