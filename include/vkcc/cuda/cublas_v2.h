/* The part of cuBLAS that vkcc has; docs/matrices.md lists it. Link with -lcublas. */
#pragma once
#define CUBLAS_V2_H_
#define CUBLAS_API_H_

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"

#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
extern "C" {
#endif

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 4
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 120400

/* NOLINTBEGIN: the names and the types are CUDA's. */
typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum {
  CUBLAS_OP_N,
  CUBLAS_OP_T,
  CUBLAS_OP_C,
  CUBLAS_OP_HERMITAN = 2,
  CUBLAS_OP_CONJG
} cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

/* These choose among NVIDIA's kernels, and are ignored. */
/* clang-format off */
typedef enum {
  CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_ALGO0, CUBLAS_GEMM_ALGO1, CUBLAS_GEMM_ALGO2, CUBLAS_GEMM_ALGO3, CUBLAS_GEMM_ALGO4,
  CUBLAS_GEMM_ALGO5, CUBLAS_GEMM_ALGO6, CUBLAS_GEMM_ALGO7, CUBLAS_GEMM_ALGO8, CUBLAS_GEMM_ALGO9,
  CUBLAS_GEMM_ALGO10, CUBLAS_GEMM_ALGO11, CUBLAS_GEMM_ALGO12, CUBLAS_GEMM_ALGO13,
  CUBLAS_GEMM_ALGO14, CUBLAS_GEMM_ALGO15, CUBLAS_GEMM_ALGO16, CUBLAS_GEMM_ALGO17,
  CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19, CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21,
  CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP, CUBLAS_GEMM_ALGO1_TENSOR_OP, CUBLAS_GEMM_ALGO2_TENSOR_OP,
  CUBLAS_GEMM_ALGO3_TENSOR_OP, CUBLAS_GEMM_ALGO4_TENSOR_OP, CUBLAS_GEMM_ALGO5_TENSOR_OP,
  CUBLAS_GEMM_ALGO6_TENSOR_OP, CUBLAS_GEMM_ALGO7_TENSOR_OP, CUBLAS_GEMM_ALGO8_TENSOR_OP,
  CUBLAS_GEMM_ALGO9_TENSOR_OP, CUBLAS_GEMM_ALGO10_TENSOR_OP, CUBLAS_GEMM_ALGO11_TENSOR_OP,
  CUBLAS_GEMM_ALGO12_TENSOR_OP, CUBLAS_GEMM_ALGO13_TENSOR_OP, CUBLAS_GEMM_ALGO14_TENSOR_OP,
  CUBLAS_GEMM_ALGO15_TENSOR_OP
} cublasGemmAlgo_t;
/* clang-format on */

cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes);

#define VKCC_CUBLAS_SETTING(Name, Type)                                                            \
  cublasStatus_t cublasSet##Name(cublasHandle_t, Type);                                            \
  cublasStatus_t cublasGet##Name(cublasHandle_t, Type *);

VKCC_CUBLAS_SETTING(Stream, cudaStream_t)
VKCC_CUBLAS_SETTING(PointerMode, cublasPointerMode_t)
VKCC_CUBLAS_SETTING(MathMode, cublasMath_t)
VKCC_CUBLAS_SETTING(AtomicsMode, cublasAtomicsMode_t)

#define VKCC_CUBLAS_COPIES(Way)                                                                    \
  cublasStatus_t cublas##Way##Vector(int n, int size, const void *x, int incx, void *y, int incy); \
  cublasStatus_t cublas##Way##VectorAsync(int n, int size, const void *x, int incx, void *y,       \
                                          int incy, cudaStream_t stream);                          \
  cublasStatus_t cublas##Way##Matrix(int rows, int columns, int size, const void *a, int lda,      \
                                     void *b, int ldb);                                            \
  cublasStatus_t cublas##Way##MatrixAsync(int rows, int columns, int size, const void *a, int lda, \
                                          void *b, int ldb, cudaStream_t stream);

VKCC_CUBLAS_COPIES(Set)
VKCC_CUBLAS_COPIES(Get)

#define VKCC_CUBLAS_REAL(S, s, T)                                                                  \
  cublasStatus_t cublas##S##scal(cublasHandle_t, int n, const T *alpha, T *x, int incx);           \
  cublasStatus_t cublas##S##axpy(cublasHandle_t, int n, const T *alpha, const T *x, int incx,      \
                                 T *y, int incy);                                                  \
  cublasStatus_t cublas##S##copy(cublasHandle_t, int n, const T *x, int incx, T *y, int incy);     \
  cublasStatus_t cublas##S##swap(cublasHandle_t, int n, T *x, int incx, T *y, int incy);           \
  cublasStatus_t cublas##S##rot(cublasHandle_t, int n, T *x, int incx, T *y, int incy,             \
                                const T *cosine, const T *sine);                                   \
  cublasStatus_t cublas##S##dot(cublasHandle_t, int n, const T *x, int incx, const T *y, int incy, \
                                T *result);                                                        \
  cublasStatus_t cublas##S##asum(cublasHandle_t, int n, const T *x, int incx, T *result);          \
  cublasStatus_t cublas##S##nrm2(cublasHandle_t, int n, const T *x, int incx, T *result);          \
  cublasStatus_t cublasI##s##amax(cublasHandle_t, int n, const T *x, int incx, int *result);       \
  cublasStatus_t cublasI##s##amin(cublasHandle_t, int n, const T *x, int incx, int *result);       \
  cublasStatus_t cublas##S##gemv(cublasHandle_t, cublasOperation_t trans, int m, int n,            \
                                 const T *alpha, const T *a, int lda, const T *x, int incx,        \
                                 const T *beta, T *y, int incy);                                   \
  cublasStatus_t cublas##S##geam(                                                                  \
      cublasHandle_t, cublasOperation_t transa, cublasOperation_t transb, int m, int n,            \
      const T *alpha, const T *a, int lda, const T *beta, const T *b, int ldb, T *c, int ldc);

VKCC_CUBLAS_REAL(S, s, float)
VKCC_CUBLAS_REAL(D, d, double)

cublasStatus_t cublasDotEx(cublasHandle_t, int n, const void *x, cudaDataType x_type, int incx,
                           const void *y, cudaDataType y_type, int incy, void *result,
                           cudaDataType result_type, cudaDataType sums);
cublasStatus_t cublasNrm2Ex(cublasHandle_t, int n, const void *x, cudaDataType x_type, int incx,
                            void *result, cudaDataType result_type, cudaDataType sums);

/* The first parameters of every matrix product. */
#define VKCC_CUBLAS_PRODUCT                                                                        \
  cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k

#define VKCC_CUBLAS_GEMMS(S, T)                                                                    \
  cublasStatus_t cublas##S##gemm(VKCC_CUBLAS_PRODUCT, const T *alpha, const T *a, int lda,         \
                                 const T *b, int ldb, const T *beta, T *c, int ldc);               \
  cublasStatus_t cublas##S##gemmBatched(VKCC_CUBLAS_PRODUCT, const T *alpha, const T *const a[],   \
                                        int lda, const T *const b[], int ldb, const T *beta,       \
                                        T *const c[], int ldc, int count);                         \
  cublasStatus_t cublas##S##gemmStridedBatched(                                                    \
      VKCC_CUBLAS_PRODUCT, const T *alpha, const T *a, int lda, long long stride_a, const T *b,    \
      int ldb, long long stride_b, const T *beta, T *c, int ldc, long long stride_c, int count);

VKCC_CUBLAS_GEMMS(S, float)
VKCC_CUBLAS_GEMMS(D, double)
#ifdef __cplusplus
VKCC_CUBLAS_GEMMS(H, __half)
#endif

cublasStatus_t cublasSgemmEx(VKCC_CUBLAS_PRODUCT, const float *alpha, const void *a,
                             cudaDataType a_type, int lda, const void *b, cudaDataType b_type,
                             int ldb, const float *beta, void *c, cudaDataType c_type, int ldc);

#define VKCC_CUBLAS_EX                                                                             \
  VKCC_CUBLAS_PRODUCT, const void *alpha, const void *a, cudaDataType a_type, int lda,             \
      const void *b, cudaDataType b_type, int ldb, const void *beta, void *c, cudaDataType c_type, \
      int ldc
#define VKCC_CUBLAS_BATCHED_EX                                                                     \
  VKCC_CUBLAS_PRODUCT, const void *alpha, const void *const a[], cudaDataType a_type, int lda,     \
      const void *const b[], cudaDataType b_type, int ldb, const void *beta, void *const c[],      \
      cudaDataType c_type, int ldc, int count
#define VKCC_CUBLAS_STRIDED_EX                                                                     \
  VKCC_CUBLAS_PRODUCT, const void *alpha, const void *a, cudaDataType a_type, int lda,             \
      long long stride_a, const void *b, cudaDataType b_type, int ldb, long long stride_b,         \
      const void *beta, void *c, cudaDataType c_type, int ldc, long long stride_c, int count

cublasStatus_t cublasGemmEx(VKCC_CUBLAS_EX, cublasComputeType_t compute, cublasGemmAlgo_t);
cublasStatus_t cublasGemmBatchedEx(VKCC_CUBLAS_BATCHED_EX, cublasComputeType_t compute,
                                   cublasGemmAlgo_t);
cublasStatus_t cublasGemmStridedBatchedEx(VKCC_CUBLAS_STRIDED_EX, cublasComputeType_t compute,
                                          cublasGemmAlgo_t);

#ifdef __cplusplus
}

/* Programs for CUDA 10 name the type of the sums as that of data. */
inline cublasComputeType_t vkcc_cublas_compute_type(cudaDataType type) {
  return type == CUDA_R_16F   ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_64F ? CUBLAS_COMPUTE_64F
         : type == CUDA_R_32I ? CUBLAS_COMPUTE_32I
                              : CUBLAS_COMPUTE_32F;
}
inline cublasStatus_t cublasGemmEx(VKCC_CUBLAS_EX, cudaDataType sums, cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta,
                      c, c_type, ldc, vkcc_cublas_compute_type(sums), algorithm);
}
inline cublasStatus_t cublasGemmBatchedEx(VKCC_CUBLAS_BATCHED_EX, cudaDataType sums,
                                          cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb,
                             beta, c, c_type, ldc, count, vkcc_cublas_compute_type(sums),
                             algorithm);
}
inline cublasStatus_t cublasGemmStridedBatchedEx(VKCC_CUBLAS_STRIDED_EX, cudaDataType sums,
                                                 cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda,
                                    stride_a, b, b_type, ldb, stride_b, beta, c, c_type, ldc,
                                    stride_c, count, vkcc_cublas_compute_type(sums), algorithm);
}
#endif
/* NOLINTEND */
