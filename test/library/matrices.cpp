#include "matrices.vkcc.hpp"
#include "support.hpp"

#include <vkcc/blas.hpp>

namespace {

using namespace vkcc;

/// Small whole numbers, whose products are exact in every type.
template <class T> std::vector<T> numbers(std::size_t count, std::size_t seed) {
  std::vector<T> all(count);
  for (T &each : all)
    each = T(static_cast<int>((seed = seed * 1664525 + 1013904223) >> 20 & 3) -
             !std::is_unsigned_v<T>);
  return all;
}

template <class T> std::vector<double> widened(const std::vector<T> &all) {
  return {all.begin(), all.end()};
}

template <class In, class Sum>
void check_matrix(const std::string &in, const std::string &sum, int m, int n, int k) {
  const std::string shape = std::to_string(m) + "x" + std::to_string(n) + "x" + std::to_string(k);
  const Kernel kernel = matrices_kernels::embedded_module().kernel(in + "-" + sum + "-" + shape);
  const std::vector a = numbers<In>(2048, 1), b = numbers<In>(2048, 2);
  const std::vector c = numbers<Sum>(2048, 3);
  const unsigned lanes = device().info().subgroup_size;
  // The second workgroup has a partial subgroup, and so cannot use matrix units.
  for (const unsigned threads : {2 * lanes, lanes + 1})
    for (const bool by_columns : {false, true}) {
      const auto at = [=](int row, int column) {
        return by_columns ? column * 64 + row : row * 64 + column;
      };
      std::vector<double> expected = widened(c);
      for (int i = 0; i < m * n; ++i) {
        double &element = expected[at(i / n, i % n)];
        for (int step = 0; step < 2 * k; ++step)
          element += double(a[at(i / n, step)]) * double(b[at(step, i % n)]);
        element = 2 * element - 1;
      }
      const Buffer<Sum> result(device(), c);
      const Buffer<int> on_units(device(), 1);
      kernel(device(), groups(1).workgroup(threads), Buffer<In>(device(), a),
             Buffer<In>(device(), b), result, by_columns, on_units);
      EXPECT_EQ(widened(result.read()), expected) << shape << in << threads << by_columns;
      EXPECT_EQ(on_units.read()[0],
                threads % lanes == 0 &&
                    device().has("matrix-" + shape + "-" + in + "-" + in + "-" + sum));
    }
}

TEST(Matrix, EachTypeShapeAndLayout) {
  check_matrix<half, float>("f16", "f32", 8, 8, 8);
  check_matrix<half, half>("f16", "f16", 8, 8, 8);
  check_matrix<signed char, int>("s8", "s32", 8, 8, 8);
  check_matrix<half, float>("f16", "f32", 16, 16, 16);
  check_matrix<bfloat16, float>("bf16", "f32", 16, 16, 16);
  check_matrix<unsigned char, int>("u8", "s32", 16, 8, 16);
  check_matrix<float, float>("f32", "f32", 3, 21, 5);
  check_matrix<double, double>("f64", "f64", 8, 8, 4);
}

TEST(Matrix, APartialSubgroupIsAnError) {
  const Buffer<float> any(device(), 2048);
  matrices_kernels::embedded_module().kernel("f32-f32-3x21x5")(
      device(), groups(1).workgroup(3), any, any, any, false, Buffer<int>(device(), 1));
  EXPECT_THROW(device().wait(), Error);
}

template <class T, class Result> void check_gemm() {
  constexpr std::size_t m = 13, n = 7, k = 300, stride = 301;
  const std::vector a = numbers<T>(stride * stride, 4), b = numbers<T>(stride * stride, 5);
  const std::vector c = numbers<Result>(stride * m, 6);
  const Buffer<T> left(device(), a), right(device(), b);
  for (int flips = 0; flips < 8; ++flips) {
    const auto view = [&](const auto &buffer, std::size_t rows, std::size_t columns, int bit) {
      return flips & bit ? MatrixView(buffer, columns, rows, stride).transposed()
                         : MatrixView(buffer, rows, columns, stride);
    };
    const auto at = [&](std::size_t row, std::size_t column, int bit) {
      return flips & bit ? column * stride + row : row * stride + column;
    };
    std::vector<Result> expected = c;
    for (std::size_t i = 0; i < m * n; ++i) {
      double sum = 3 * double(c[at(i / n, i % n, 4)]);
      for (std::size_t step = 0; step < k; ++step)
        sum -= double(a[at(i / n, step, 1)]) * double(b[at(step, i % n, 2)]);
      expected[at(i / n, i % n, 4)] = Result(sum);
    }
    const Buffer<Result> result(device(), c);
    gemm(device(), view(left, m, k, 1), view(right, k, n, 2), view(result, m, n, 4), -1, 3);
    EXPECT_EQ(widened(result.read()), widened(expected)) << flips;
  }
}

TEST(Gemm, EachTypeAndTransposition) {
  check_gemm<float, float>();
  check_gemm<double, double>();
  check_gemm<half, float>();
  check_gemm<bfloat16, bfloat16>();
}

TEST(Gemm, RefusesWhatDoesNotFit) {
  const Buffer<float> a(device(), 6), c(device(), 6);
  EXPECT_THROW(gemm(device(), MatrixView(a, 2, 3), MatrixView(a, 2, 3), MatrixView(c, 2, 3)),
               Error);
  EXPECT_THROW(gemm(device(), MatrixView(a, 3, 2), MatrixView(a, 2, 3), MatrixView(c, 3, 3)),
               Error);
  EXPECT_THROW(gemm(device(), MatrixView(a, 2, 2), MatrixView(a, 2, 2), MatrixView(a, 2, 2)),
               Error);
}

} // namespace
