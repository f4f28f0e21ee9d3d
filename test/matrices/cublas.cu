// RUN: vkcc-nvcc %s -lcublas -o %t && %t 2> %t.errors
// RUN: FileCheck %s < %t.errors
// RUN: env VKCC_DISABLE=matrices,small-buffers %t only-halves
// RUN: env VKCC_DISABLE=float64 %t only-doubles
// SwiftShader has no addresses for lists, and takes minutes to compile a product of emulated doubles.
// RUN: %if swiftshader %{ %swiftshader %t without-lists-or-doubles %}
// CHECK: cublasSgemm: a leading dimension is less than its matrix's rows
#include "Inputs/products.h"

#include <cublas_v2.h>

#include <cmath>
#include <string>

#define OK(call) REQUIRE((call) == CUBLAS_STATUS_SUCCESS)

cublasHandle_t handle;
bool has_lists;

struct Shape {
  int m, n, k, padding, count;
};

template <class In, class Out, class Factor>
void check_gemm(cudaDataType in, cudaDataType out, cublasComputeType_t compute, Shape s, bool ta,
                bool tb, int mode) {
  const int lda = (ta ? s.k : s.m) + s.padding, ldb = (tb ? s.n : s.k) + s.padding,
            ldc = s.m + s.padding;
  const int sa = lda * (ta ? s.m : s.k), sb = ldb * (tb ? s.k : s.n), sc = ldc * s.n;
  Numbers<In> a(sa * s.count), b(sb * s.count);
  Numbers<Out> c(sc * s.count);
  Numbers<Factor> factors(2);
  // Without beta, the old result must not be read.
  const int alpha = -1, beta = mode == 0 ? 0 : 2;
  factors.host = {from_int<Factor>(alpha), from_int<Factor>(beta)};
  factors.upload();
  if (mode == 0)
    cudaMemset(c.device, 0xff, c.host.size() * sizeof(Out));
  const std::vector<Out> before = c.result();
  const Factor *f = mode == 1 ? factors.device : factors.host.data();
  const cublasOperation_t opa = ta ? CUBLAS_OP_T : CUBLAS_OP_N,
                          opb = tb ? CUBLAS_OP_C : CUBLAS_OP_N;
  OK(cublasSetPointerMode(handle,
                          mode == 1 ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST));
  Numbers<size_t> lists(3 * s.count);
  if (mode == 2 && has_lists) {
    for (int i = 0; i < s.count; ++i) {
      lists.host[i] = size_t(a.device + i * sa);
      lists.host[s.count + i] = size_t(b.device + i * sb);
      lists.host[2 * s.count + i] = size_t(c.device + i * sc);
    }
    lists.upload();
    void **list = reinterpret_cast<void **>(lists.device);
    OK(cublasGemmBatchedEx(handle, opa, opb, s.m, s.n, s.k, f, list, in, lda, list + s.count, in,
                           ldb, f + 1, list + 2 * s.count, out, ldc, s.count, compute,
                           CUBLAS_GEMM_DEFAULT));
  } else {
    OK(cublasGemmStridedBatchedEx(handle, opa, opb, s.m, s.n, s.k, f, a.device, in, lda, sa,
                                  b.device, in, ldb, sb, f + 1, c.device, out, ldc, sc, s.count,
                                  compute, CUBLAS_GEMM_DEFAULT));
  }
  const std::vector<Out> got = c.result();
  for (int i = 0; i < sc * s.count; ++i) {
    const int x = i % ldc, y = i % sc / ldc, z = i / sc;
    double sum = 0;
    for (int k = 0; k < s.k && x < s.m; ++k)
      sum += a[z * sa + (ta ? x * lda + k : k * lda + x)] *
             b[z * sb + (tb ? k * ldb + y : y * ldb + k)];
    const Out expected = x < s.m ? from_int<Out>(alpha * sum + beta * c[i]) : before[i];
    REQUIRE(value_of(got[i]) == value_of(expected) || (x >= s.m && std::isnan(value_of(got[i]))));
  }
}

template <class In, class Out, class Factor>
void check_gemms(cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
  // Ragged, aligned, wide enough for the large tiles, and deep enough to be cut into parts.
  const Shape shapes[] = {
      {67, 5, 19, 1, 2}, {72, 40, 56, 8, 3}, {248, 256, 24, 0, 2}, {16, 8, 2056, 0, 1}};
  for (int i = 0; i < 16; ++i)
    if (sizeof(In) != 1 || (i % 4 == 1 && i >= 4)) // cuBLAS has no more for bytes.
      check_gemm<In, Out, Factor>(in, out, compute, shapes[i / 4], i & 1, i & 2, i % 3);
  OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
}

#define CHECK_REALS(S, s, T)                                                                       \
  void check_##S() {                                                                               \
    const int n = 3000;                                                                            \
    const T two = 2, three = 3, zero = 0;                                                          \
    Numbers<T> x(2 * n), y(n), out(1);                                                             \
    x.host[2 * 700] = x.host[2 * 2900] = -9;                                                       \
    x.upload();                                                                                    \
    T dot = 0, size = 0, squares = 0, result;                                                      \
    int index, first_zero = 0;                                                                     \
    for (int i = n - 1; i >= 0; --i) {                                                             \
      dot += x[2 * i] * y[n - 1 - i], size += std::abs(x[2 * i]), squares += x[2 * i] * x[2 * i];  \
      first_zero = x[2 * i] == 0 ? i + 1 : first_zero;                                             \
    }                                                                                              \
    OK(cublas##S##dot(handle, n, x.device, 2, y.device, -1, &result));                             \
    REQUIRE(result == dot);                                                                        \
    OK(cublas##S##nrm2(handle, n, x.device, 2, &result));                                          \
    REQUIRE(std::abs(result * result / squares - 1) < 1e-6);                                       \
    OK(cublasI##s##amax(handle, n, x.device, 2, &index));                                          \
    REQUIRE(index == 701);                                                                         \
    OK(cublasI##s##amin(handle, n, x.device, 2, &index));                                          \
    REQUIRE(index == first_zero);                                                                  \
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));                                  \
    OK(cublas##S##asum(handle, n, x.device, 2, out.device));                                       \
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));                                    \
    REQUIRE(out.result()[0] == size);                                                              \
                                                                                                   \
    OK(cublas##S##axpy(handle, n, &two, x.device, 2, y.device, 1));                                \
    OK(cublas##S##scal(handle, n, &three, y.device, 1));                                           \
    OK(cublas##S##copy(handle, n, y.device, -1, x.device + 1, 2));                                 \
    OK(cublas##S##rot(handle, n, x.device, 2, y.device, 1, &two, &three));                         \
    OK(cublas##S##swap(handle, n, x.device, 2, y.device, 1));                                      \
    std::vector<T> xs = x.result(), ys(n);                                                         \
    OK(cublasGetVector(n, sizeof(T), y.device, 1, ys.data(), 1));                                  \
    for (int i = 0; i < n; ++i) {                                                                  \
      const T sum = 3 * (y[i] + 2 * x[2 * i]);                                                     \
      REQUIRE(xs[2 * (n - 1 - i) + 1] == sum && ys[i] == 2 * x[2 * i] + 3 * sum &&                 \
              xs[2 * i] == 2 * sum - 3 * x[2 * i]);                                                \
    }                                                                                              \
                                                                                                   \
    for (const int exponent : {-1, 1}) {                                                           \
      const T unit = std::ldexp(T(1), exponent * (sizeof(T) == 4 ? 100 : 900)),                    \
              sides[] = {3 * unit, 4 * unit};                                                      \
      OK(cublasSetVector(2, sizeof(T), sides, 1, x.device, 3));                                    \
      OK(cublas##S##nrm2(handle, 2, x.device, 3, &result));                                        \
      REQUIRE(std::abs(result / unit - 5) < 1e-5);                                                 \
    }                                                                                              \
                                                                                                   \
    for (const cublasOperation_t op : {CUBLAS_OP_N, CUBLAS_OP_T}) {                                \
      const int rows = op ? 70 : 37, columns = op ? 37 : 70;                                       \
      Numbers<T> a(40 * 70), v(2 * columns), w(rows), b(rows * columns);                           \
      OK(cublas##S##gemv(handle, op, 37, 70, &two, a.device, 40, v.device, 2, &three, w.device,    \
                         -1));                                                                     \
      OK(cublas##S##geam(handle, op, CUBLAS_OP_N, rows, columns, &two, a.device, 40,               \
                         op ? &zero : &three, b.device, rows, b.device, rows));                    \
      const std::vector<T> ws = w.result(), bs = b.result();                                       \
      for (int i = 0; i < rows; ++i) {                                                             \
        T sum = 3 * w[rows - 1 - i];                                                               \
        for (int j = 0; j < columns; ++j) {                                                        \
          const T element = a[op ? i * 40 + j : j * 40 + i];                                       \
          sum += 2 * element * v[2 * j];                                                           \
          REQUIRE(bs[j * rows + i] == 2 * element + (op ? 0 : 3) * b[j * rows + i]);               \
        }                                                                                          \
        REQUIRE(ws[rows - 1 - i] == sum);                                                          \
      }                                                                                            \
    }                                                                                              \
  }

CHECK_REALS(S, s, float)
CHECK_REALS(D, d, double)

template <class T> void check_folds_of(cudaDataType type) {
  const int n = 301;
  Numbers<T> x(2 * n), y(n);
  int dot = 0, squares = 0;
  for (int i = 0; i < n; ++i)
    dot += x[2 * i] * y[n - 1 - i], squares += y[i] * y[i];
  T result;
  OK(cublasDotEx(handle, n, x.device, type, 2, y.device, type, -1, &result, type, CUDA_R_32F));
  REQUIRE(value_of(result) == value_of(from_int<T>(dot)));
  OK(cublasNrm2Ex(handle, n, y.device, type, 1, &result, type, CUDA_R_32F));
  REQUIRE(std::abs(value_of(result) / std::sqrt(squares) - 1) < 0x1p-8);
}

void check_arguments() {
  Numbers<float> a(16), c(16);
  const float one = 1, zero = 0;
  const auto sgemm = [&](cublasHandle_t on, int m, int lda, const float *alpha) {
    return cublasSgemm(on, CUBLAS_OP_N, CUBLAS_OP_N, m, 4, 4, alpha, a.device, lda, a.device, 4,
                       &one, c.device, 4);
  };
  REQUIRE(sgemm(nullptr, 4, 4, &one) == CUBLAS_STATUS_NOT_INITIALIZED);
  REQUIRE(sgemm(handle, 4, 3, &one) == CUBLAS_STATUS_INVALID_VALUE);
  REQUIRE(sgemm(handle, -1, 4, &one) == CUBLAS_STATUS_INVALID_VALUE);
  REQUIRE(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &one, a.device, CUDA_R_16F, 4,
                       a.device, CUDA_R_32F, 4, &one, c.device, CUDA_R_32F, 4, CUBLAS_COMPUTE_32F,
                       CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_NOT_SUPPORTED);
  OK(sgemm(handle, 0, 4, &one));
  // Without alpha, the factors must not be read.
  cudaMemset(a.device, 0xff, 64);
  OK(sgemm(handle, 4, 4, &zero));
  REQUIRE(c.result() == c.host);
}

/// The work goes to the handle's stream, so a graph can capture it.
void check_stream() {
  Numbers<float> a(16 * 4096), c(256);
  const float one = 1;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCreate(&stream);
  OK(cublasSetStream(handle, stream));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  OK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 16, 16, 4096, &one, a.device, 16, a.device, 16,
                 &one, c.device, 16));
  REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess &&
          cudaGraphInstantiate(&ready, graph) == cudaSuccess);
  REQUIRE(c.result() == c.host);
  cudaGraphLaunch(ready, stream);
  cudaGraphLaunch(ready, stream);
  double sum = c[0];
  for (int k = 0; k < 4096; ++k)
    sum += 2 * a[16 * k] * a[16 * k];
  REQUIRE(c.result()[0] == sum);
}

int main(int argc, char **argv) {
  const std::string mode = argc > 1 ? argv[1] : "";
  has_lists = mode != "without-lists-or-doubles";
  OK(cublasCreate(&handle));
  if (has_lists && mode != "only-halves") {
    check_gemms<double, double, double>(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
    check_D();
  }
  if (mode == "only-doubles")
    return 0;
  check_gemms<half, half, half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  check_gemms<half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  check_gemms<__nv_bfloat16, __nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  check_gemms<__nv_bfloat16, float, float>(CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  if (mode == "only-halves")
    return 0;
  check_gemms<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  check_gemms<signed char, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  check_S();
  check_folds_of<half>(CUDA_R_16F);
  check_folds_of<__nv_bfloat16>(CUDA_R_16BF);
  check_folds_of<float>(CUDA_R_32F);
  check_arguments();
  check_stream();
  OK(cublasDestroy(handle));
}
