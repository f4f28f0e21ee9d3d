// RUN: vkcc-nvcc -arch=sm_80 --vkcc-verify-each %s -o %t && %t
// RUN: %if swiftshader %{ %swiftshader %t %}
#include "Inputs/products.h"

#include <mma.h>

#include <climits>

using namespace nvcuda::wmma;

constexpr int stride = 64;

/// Two warps each add two products to a sum of their own. `a` passes through shared memory.
template <int M, int N, int K, class In, class Sum, class LayoutA, class LayoutB, class Stored>
__global__ void multiply(const Stored *a, const Stored *b, Sum *c, layout_t layout) {
  __shared__ __align__(32) Stored copy[32 * stride];
  for (int i = threadIdx.x; i < 32 * stride; i += blockDim.x)
    copy[i] = a[i];
  __syncthreads();
  c += threadIdx.x / 32 * 32 * stride;
  fragment<accumulator, M, N, K, Sum> sum, old;
  fill_fragment(sum, from_int<Sum>(1));
  for (int k = 0; k < 2 * K; k += K) {
    fragment<matrix_a, M, N, K, In, LayoutA> left;
    fragment<matrix_b, M, N, K, In, LayoutB> right;
    load_matrix_sync(left, copy + (std::is_same<LayoutA, row_major>::value ? k : k * stride),
                     stride);
    load_matrix_sync(right, b + (std::is_same<LayoutB, col_major>::value ? k : k * stride), stride);
    for (int i = 0; i < left.num_elements; ++i)
      left.x[i] = left.x[i] + left.x[i];
    mma_sync(sum, left, right, sum);
  }
  load_matrix_sync(old, c, stride, layout);
  for (int i = 0; i < sum.num_elements; ++i)
    sum.x[i] = sum.x[i] - old.x[i];
  store_matrix_sync(c, sum, stride, layout);
}

template <int M, int N, int K, class In, class Sum, class LayoutA, class LayoutB, class Stored = In>
void check() {
  const auto at = [](bool by_rows, int row, int column) {
    return by_rows ? row * stride + column : column * stride + row;
  };
  for (const layout_t layout : {mem_row_major, mem_col_major}) {
    Numbers<Stored> a(32 * stride), b(32 * stride);
    Numbers<Sum> c(64 * stride);
    multiply<M, N, K, In, Sum, LayoutA, LayoutB><<<1, 64>>>(a.device, b.device, c.device, layout);
    std::vector<Sum> expected = c.host;
    for (int i = 0; i < 2 * M * N; ++i) {
      const int row = i / N % M, column = i % N;
      const int place = i / (M * N) * 32 * stride + at(layout == mem_row_major, row, column);
      double sum = 1 - c[place];
      for (int k = 0; k < 2 * K; ++k)
        sum += 2 * a[at(std::is_same<LayoutA, row_major>::value, row, k)] *
               b[at(std::is_same<LayoutB, row_major>::value, k, column)];
      expected[place] = from_int<Sum>(sum);
    }
    const std::vector<Sum> got = c.result();
    for (size_t i = 0; i < got.size(); ++i)
      REQUIRE(value_of(got[i]) == value_of(expected[i]));
  }
}

template <class In, class Sum> void check_shapes() {
  check<16, 16, 16, In, Sum, row_major, col_major>();
  check<16, 16, 16, In, Sum, col_major, row_major>();
  check<32, 8, 16, In, Sum, row_major, row_major>();
  check<8, 32, 16, In, Sum, col_major, col_major>();
}

__global__ void edges(int *clamped, float *cut) {
  fragment<matrix_a, 16, 16, 16, signed char, row_major> a;
  fragment<matrix_b, 16, 16, 16, signed char, col_major> b;
  fragment<accumulator, 16, 16, 16, int> sum;
  fill_fragment(a, 100);
  fill_fragment(b, 100);
  fill_fragment(sum, INT_MAX - 5);
  mma_sync(sum, a, b, sum, true);
  *clamped = sum.x[3];
  *cut = __float_to_tf32(1 + 0x1p-11F);
}

int main() {
  check_shapes<half, float>();
  check_shapes<half, half>();
  check_shapes<__nv_bfloat16, float>();
  check_shapes<signed char, int>();
  check_shapes<unsigned char, int>();
  check<16, 16, 8, precision::tf32, float, row_major, col_major, float>();
  check<16, 16, 8, precision::tf32, float, col_major, row_major, float>();
  check<8, 8, 4, double, double, row_major, col_major>();
  check<8, 8, 4, double, double, col_major, row_major>();

  Numbers<int> clamped(1);
  Numbers<float> cut(1);
  edges<<<1, 32>>>(clamped.device, cut.device);
  REQUIRE(clamped.result()[0] == INT_MAX && cut.result()[0] == 1 + 0x1p-10F);
}
