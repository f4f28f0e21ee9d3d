// cuBLAS's gemm, gemv and geam.
#include "blas/plan.hpp"
#include "cublas/handle.hpp"

#include <algorithm>
#include <type_traits>

using namespace vkcc::blas;
using namespace vkcc::cublas;

namespace {

/// One operand as a call gives it.
struct Given {
  const void *first;
  cudaDataType type;
  int stride;
  long long batch_stride = 0;
  cublasOperation_t operation = CUBLAS_OP_N;

  /// `rows` and `columns` are those after the operation.
  void check(const Operation &on, int rows, int columns) const {
    on.require(static_cast<unsigned>(operation) <= CUBLAS_OP_C, "an operation is not N, T or C");
    on.require(rows >= 0 && columns >= 0, "a dimension is negative");
    on.require(stride >= std::max(1, transposes() ? columns : rows),
               "a leading dimension is less than its matrix's rows");
  }
  bool transposes() const { return operation != CUBLAS_OP_N; }

  template <class T> Strided<const T> strided() const {
    return {static_cast<const T *>(first), transposes() ? stride : 1, transposes() ? 1 : stride};
  }
};

template <class T> const void *listed(T *const *pointers) {
  return static_cast<const void *>(pointers);
}

struct Gemm {
  int m, n, k;
  const void *alpha, *beta;
  Given a, b, c;
  cublasComputeType_t compute;
  int count = 1;
  bool listed = false;
};

struct Types {
  cudaDataType factors, result;
  cublasComputeType_t compute;
  Number factor_number, result_number;
};

constexpr std::array supported{
    Types{CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, Number::f16, Number::f16},
    Types{CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F, Number::f16, Number::f16},
    Types{CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, Number::f16, Number::f32},
    Types{CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F, Number::bf16, Number::bf16},
    Types{CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F, Number::bf16, Number::f32},
    Types{CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, Number::f32, Number::f32},
    Types{CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, Number::f64, Number::f64},
    Types{CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, Number::s8, Number::s32}};

/// The fast kinds allow less precision, and do not demand it. A pedantic kind follows its plain
/// one.
int plain(cublasComputeType_t compute) {
  return compute >= CUBLAS_COMPUTE_32F_FAST_16F ? CUBLAS_COMPUTE_32F : compute & ~1;
}

template <class T> void multiply_as(Operation &on, const Gemm &g, const Types &types) {
  const bool halves = types.compute == CUBLAS_COMPUTE_16F;
  const auto factor = [&](const void *given) {
    if constexpr (std::is_same_v<T, float>)
      if (halves && given && on.has_host_pointers())
        return Factor<T>{nullptr, *static_cast<const __half *>(given)};
    return on.factor(static_cast<const T *>(given));
  };
  const Factor<T> alpha = factor(g.alpha), beta = factor(g.beta);
  multiply<T>(on,
              {g.a.first, g.b.first, const_cast<void *>(g.c.first), alpha.at, beta.at,
               g.a.batch_stride, g.b.batch_stride, g.c.batch_stride, alpha.value, beta.value, g.m,
               g.n, g.k, g.a.stride, g.b.stride, g.c.stride},
              {types.factor_number,
               {types.result_number, halves, g.a.transposes(), g.b.transposes()},
               g.count,
               g.listed});
}

cublasStatus_t gemm(const char *name, cublasHandle_t handle, const Gemm &g) {
  return run(name, handle, [&](Operation &on) {
    g.a.check(on, g.m, g.k);
    g.b.check(on, g.k, g.n);
    g.c.check(on, g.m, g.n);
    on.require(g.count >= 0, "the batch's count is negative");
    const auto *types = std::ranges::find_if(supported, [&](const Types &each) {
      return each.factors == g.a.type && each.factors == g.b.type && each.result == g.c.type &&
             each.compute == plain(g.compute);
    });
    on.require(types != supported.end(), "these types are not supported together",
               CUBLAS_STATUS_NOT_SUPPORTED);
    if (g.m == 0 || g.n == 0 || g.count == 0)
      return;
    if (types->compute == CUBLAS_COMPUTE_64F)
      multiply_as<double>(on, g, *types);
    else if (types->compute == CUBLAS_COMPUTE_32I)
      multiply_as<unsigned>(on, g, *types);
    else
      multiply_as<float>(on, g, *types);
  });
}

template <class T>
cublasStatus_t gemv(const char *name, cublasHandle_t handle, int m, int n, const T *alpha,
                    const Given &a, const T *x, int incx, const T *beta, T *y, int incy) {
  return run(name, handle, [&](Operation &on) {
    const int rows = a.transposes() ? n : m, columns = a.transposes() ? m : n;
    a.check(on, rows, columns);
    on.require(incx != 0 && incy != 0, "a vector's step is 0");
    if (m == 0 || n == 0)
      return;
    const auto groups = static_cast<unsigned>(groups_for(rows, gemv_results));
    on.launch({Library::vectors, for_type<T>("gemv"), {groups, 1, 1}, vector_threads}, rows,
              columns, a.strided<T>(), vector_at(x, columns, incx), vector_at(y, rows, incy),
              on.factor(alpha), on.factor(beta));
  });
}

template <class T>
cublasStatus_t geam(const char *name, cublasHandle_t handle, int m, int n, const T *alpha,
                    const Given &a, const T *beta, const Given &b, const Given &c) {
  return run(name, handle, [&](Operation &on) {
    for (const Given *each : {&a, &b, &c}) {
      each->check(on, m, n);
      on.require(each->first != c.first || (each->stride == c.stride && !each->transposes()),
                 "an operand that is also the result must lie as that does");
    }
    if (m == 0 || n == 0)
      return;
    const auto groups = static_cast<unsigned>(groups_for(m, geam_side) * groups_for(n, geam_side));
    on.launch({Library::vectors, for_type<T>("geam"), {groups, 1, 1}, vector_threads}, m, n,
              a.strided<T>(), b.strided<T>(), c.strided<T>(), on.factor(alpha), on.factor(beta));
  });
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define VKCC_GEMMS(S, T, type, compute)                                                            \
  cublasStatus_t cublas##S##gemm(VKCC_CUBLAS_PRODUCT, const T *alpha, const T *a, int lda,         \
                                 const T *b, int ldb, const T *beta, T *c, int ldc) {              \
    return gemm(__func__, handle,                                                                  \
                {m,                                                                                \
                 n,                                                                                \
                 k,                                                                                \
                 alpha,                                                                            \
                 beta,                                                                             \
                 {a, type, lda, 0, transa},                                                        \
                 {b, type, ldb, 0, transb},                                                        \
                 {c, type, ldc},                                                                   \
                 compute});                                                                        \
  }                                                                                                \
  cublasStatus_t cublas##S##gemmBatched(VKCC_CUBLAS_PRODUCT, const T *alpha, const T *const a[],   \
                                        int lda, const T *const b[], int ldb, const T *beta,       \
                                        T *const c[], int ldc, int count) {                        \
    return gemm(__func__, handle,                                                                  \
                {m,                                                                                \
                 n,                                                                                \
                 k,                                                                                \
                 alpha,                                                                            \
                 beta,                                                                             \
                 {listed(a), type, lda, 0, transa},                                                \
                 {listed(b), type, ldb, 0, transb},                                                \
                 {listed(c), type, ldc},                                                           \
                 compute,                                                                          \
                 count,                                                                            \
                 true});                                                                           \
  }                                                                                                \
  cublasStatus_t cublas##S##gemmStridedBatched(                                                    \
      VKCC_CUBLAS_PRODUCT, const T *alpha, const T *a, int lda, long long stride_a, const T *b,    \
      int ldb, long long stride_b, const T *beta, T *c, int ldc, long long stride_c, int count) {  \
    return gemm(__func__, handle,                                                                  \
                {m,                                                                                \
                 n,                                                                                \
                 k,                                                                                \
                 alpha,                                                                            \
                 beta,                                                                             \
                 {a, type, lda, stride_a, transa},                                                 \
                 {b, type, ldb, stride_b, transb},                                                 \
                 {c, type, ldc, stride_c},                                                         \
                 compute,                                                                          \
                 count});                                                                          \
  }

#define VKCC_OTHERS(S, T, type)                                                                    \
  cublasStatus_t cublas##S##gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n,     \
                                 const T *alpha, const T *a, int lda, const T *x, int incx,        \
                                 const T *beta, T *y, int incy) {                                  \
    return gemv(__func__, handle, m, n, alpha, {a, type, lda, 0, trans}, x, incx, beta, y, incy);  \
  }                                                                                                \
  cublasStatus_t cublas##S##geam(                                                                  \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,     \
      const T *alpha, const T *a, int lda, const T *beta, const T *b, int ldb, T *c, int ldc) {    \
    return geam(__func__, handle, m, n, alpha, {a, type, lda, 0, transa}, beta,                    \
                {b, type, ldb, 0, transb}, {c, type, ldc});                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

VKCC_GEMMS(H, __half, CUDA_R_16F, CUBLAS_COMPUTE_16F)
VKCC_GEMMS(S, float, CUDA_R_32F, CUBLAS_COMPUTE_32F)
VKCC_GEMMS(D, double, CUDA_R_64F, CUBLAS_COMPUTE_64F)
VKCC_OTHERS(S, float, CUDA_R_32F)
VKCC_OTHERS(D, double, CUDA_R_64F)

cublasStatus_t cublasSgemmEx(VKCC_CUBLAS_PRODUCT, const float *alpha, const void *a,
                             cudaDataType a_type, int lda, const void *b, cudaDataType b_type,
                             int ldb, const float *beta, void *c, cudaDataType c_type, int ldc) {
  return gemm(__func__, handle,
              {m,
               n,
               k,
               alpha,
               beta,
               {a, a_type, lda, 0, transa},
               {b, b_type, ldb, 0, transb},
               {c, c_type, ldc},
               CUBLAS_COMPUTE_32F});
}

cublasStatus_t cublasGemmEx(VKCC_CUBLAS_PRODUCT, const void *alpha, const void *a,
                            cudaDataType a_type, int lda, const void *b, cudaDataType b_type,
                            int ldb, const void *beta, void *c, cudaDataType c_type, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t) {
  return gemm(__func__, handle,
              {m,
               n,
               k,
               alpha,
               beta,
               {a, a_type, lda, 0, transa},
               {b, b_type, ldb, 0, transb},
               {c, c_type, ldc},
               compute});
}

cublasStatus_t cublasGemmBatchedEx(VKCC_CUBLAS_PRODUCT, const void *alpha, const void *const a[],
                                   cudaDataType a_type, int lda, const void *const b[],
                                   cudaDataType b_type, int ldb, const void *beta, void *const c[],
                                   cudaDataType c_type, int ldc, int count,
                                   cublasComputeType_t compute, cublasGemmAlgo_t) {
  return gemm(__func__, handle,
              {m,
               n,
               k,
               alpha,
               beta,
               {listed(a), a_type, lda, 0, transa},
               {listed(b), b_type, ldb, 0, transb},
               {listed(c), c_type, ldc},
               compute,
               count,
               true});
}

cublasStatus_t cublasGemmStridedBatchedEx(VKCC_CUBLAS_PRODUCT, const void *alpha, const void *a,
                                          cudaDataType a_type, int lda, long long stride_a,
                                          const void *b, cudaDataType b_type, int ldb,
                                          long long stride_b, const void *beta, void *c,
                                          cudaDataType c_type, int ldc, long long stride_c,
                                          int count, cublasComputeType_t compute,
                                          cublasGemmAlgo_t) {
  return gemm(__func__, handle,
              {m,
               n,
               k,
               alpha,
               beta,
               {a, a_type, lda, stride_a, transa},
               {b, b_type, ldb, stride_b, transb},
               {c, c_type, ldc, stride_c},
               compute,
               count});
}
