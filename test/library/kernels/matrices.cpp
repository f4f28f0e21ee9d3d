#include <vkcc/matrix.hpp>

using vkcc::matrix, vkcc::matrix_layout, vkcc::matrix_use;

/// c = 2 * (c + a * b) - 1 over two steps. `a` passes through shared memory.
template <class In, class Sum, unsigned M, unsigned N, unsigned K>
void product(const In *a, const In *b, Sum *c, bool by_columns, int *on_units) {
  constexpr unsigned stride = 64;
  alignas(16) VKCC_SHARED In copy[stride * stride / 2];
  for (unsigned i = vkcc::local_id(0); i < stride * stride / 2; i += vkcc::local_size(0))
    copy[i] = a[i];
  vkcc::barrier();
  if (vkcc::subgroup::id() != 0)
    return;
  const matrix_layout layout = by_columns ? matrix_layout::column_major : matrix_layout::row_major;
  using Result = matrix<Sum, M, N, matrix_use::sum>;
  Result sum = Result::load(c, stride, layout);
  for (unsigned k = 0; k < 2 * K; k += K)
    sum = multiply_add(
        matrix<In, M, K, matrix_use::a>::load(copy + (by_columns ? k * stride : k), stride, layout),
        matrix<In, K, N, matrix_use::b>::load(b + (by_columns ? k : k * stride), stride, layout),
        sum);
  (sum * Sum(2) - Result(Sum(1))).store(c, stride, layout);
  *on_units = vkcc::uses_matrix_units();
}

VKCC_DETAIL_EXPORT("f16-f32-8x8x8", product<vkcc::half, float, 8, 8, 8>);
VKCC_DETAIL_EXPORT("f16-f16-8x8x8", product<vkcc::half, vkcc::half, 8, 8, 8>);
VKCC_DETAIL_EXPORT("s8-s32-8x8x8", product<signed char, int, 8, 8, 8>);
VKCC_DETAIL_EXPORT("f16-f32-16x16x16", product<vkcc::half, float, 16, 16, 16>);
VKCC_DETAIL_EXPORT("bf16-f32-16x16x16", product<vkcc::bfloat16, float, 16, 16, 16>);
VKCC_DETAIL_EXPORT("u8-s32-16x8x16", product<unsigned char, int, 16, 8, 16>);
VKCC_DETAIL_EXPORT("f32-f32-3x21x5", product<float, float, 3, 21, 5>);
VKCC_DETAIL_EXPORT("f64-f64-8x8x4", product<double, double, 8, 8, 4>);
