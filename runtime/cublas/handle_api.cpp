// cuBLAS's handles, their modes, and its copies.
#include "cublas/handle.hpp"

#include <algorithm>
#include <new>
#include <optional>

namespace {

template <class T>
cublasStatus_t set(cublasHandle_t handle, T cublasContext::*member, T value, bool valid = true) {
  if (handle && valid)
    handle->*member = value;
  return !handle ? CUBLAS_STATUS_NOT_INITIALIZED
         : valid ? CUBLAS_STATUS_SUCCESS
                 : CUBLAS_STATUS_INVALID_VALUE;
}

template <class T> cublasStatus_t answer(T *result, T value) {
  if (result)
    *result = value;
  return result ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

template <class T> cublasStatus_t get(cublasHandle_t handle, T cublasContext::*member, T *result) {
  return handle ? answer(result, handle->*member) : CUBLAS_STATUS_NOT_INITIALIZED;
}

/// A vector is a matrix of one row.
cublasStatus_t copy(int rows, int columns, int size, const void *from, int from_stride, void *to,
                    int to_stride, std::optional<cudaStream_t> stream = {}) {
  if (rows < 0 || columns < 0 || size <= 0 || from_stride <= 0 || to_stride <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (rows == 0 || columns == 0)
    return CUBLAS_STATUS_SUCCESS;
  if (rows == from_stride && rows == to_stride && columns > 1 && columns <= INT32_MAX / rows)
    return copy(rows * columns, 1, size, from, rows * columns, to, rows * columns, stream);
  const std::size_t unit = size, from_pitch = unit * from_stride, to_pitch = unit * to_stride;
  const cudaError_t error = stream ? cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, unit * rows,
                                                       columns, cudaMemcpyDefault, *stream)
                                   : cudaMemcpy2D(to, to_pitch, from, from_pitch, unit * rows,
                                                  columns, cudaMemcpyDefault);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

struct Status {
  cublasStatus_t value;
  const char *name, *meaning;
};

Status describe(cublasStatus_t status) {
#define VKCC_STATUS(name, meaning)                                                                 \
  Status { CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, meaning }
  constexpr std::array all{VKCC_STATUS(SUCCESS, "success"),
                           VKCC_STATUS(NOT_INITIALIZED, "there is no handle or no device"),
                           VKCC_STATUS(ALLOC_FAILED, "memory ran out"),
                           VKCC_STATUS(INVALID_VALUE, "an argument is not valid"),
                           VKCC_STATUS(ARCH_MISMATCH, "the device lacks a feature"),
                           VKCC_STATUS(MAPPING_ERROR, "a copy failed"),
                           VKCC_STATUS(EXECUTION_FAILED, "a kernel could not run"),
                           VKCC_STATUS(INTERNAL_ERROR, "an internal step failed"),
                           VKCC_STATUS(NOT_SUPPORTED, "the operation is not supported"),
                           VKCC_STATUS(LICENSE_ERROR, "a licence is missing")};
  const auto *found = std::ranges::find(all, status, &Status::value);
  return found != all.end() ? *found : Status{status, "<unknown>", "<unknown>"};
}

} // namespace

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
  if (!handle)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (cudaFree(nullptr) != cudaSuccess)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  *handle = new (std::nothrow) cublasContext;
  return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(cublasHandle_t, int *version) {
  return answer(version, CUBLAS_VERSION);
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value) {
  return answer(value, type == MAJOR_VERSION   ? CUBLAS_VER_MAJOR
                       : type == MINOR_VERSION ? CUBLAS_VER_MINOR
                                               : CUBLAS_VER_PATCH);
}

const char *cublasGetStatusName(cublasStatus_t status) { return describe(status).name; }
const char *cublasGetStatusString(cublasStatus_t status) { return describe(status).meaning; }

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return set(handle, &cublasContext::stream, stream);
}
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream) {
  return get(handle, &cublasContext::stream, stream);
}
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return set(handle, &cublasContext::pointer_mode, mode, static_cast<unsigned>(mode) < 2);
}
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t *mode) {
  return get(handle, &cublasContext::pointer_mode, mode);
}
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  const unsigned plain = mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  return set(handle, &cublasContext::math_mode, mode, plain <= CUBLAS_TF32_TENSOR_OP_MATH);
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode) {
  return get(handle, &cublasContext::math_mode, mode);
}
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return set(handle, &cublasContext::atomics_mode, mode, static_cast<unsigned>(mode) < 2);
}
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode) {
  return get(handle, &cublasContext::atomics_mode, mode);
}

/// The kernels take what they need from the stream's pool.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t) {
  return !handle                                                  ? CUBLAS_STATUS_NOT_INITIALIZED
         : reinterpret_cast<std::uintptr_t>(workspace) % 256 != 0 ? CUBLAS_STATUS_INVALID_VALUE
                                                                  : CUBLAS_STATUS_SUCCESS;
}

#define VKCC_COPIES(Way)                                                                           \
  cublasStatus_t cublas##Way##Vector(int n, int size, const void *x, int incx, void *y,            \
                                     int incy) {                                                   \
    return copy(1, n, size, x, incx, y, incy);                                                     \
  }                                                                                                \
  cublasStatus_t cublas##Way##VectorAsync(int n, int size, const void *x, int incx, void *y,       \
                                          int incy, cudaStream_t stream) {                         \
    return copy(1, n, size, x, incx, y, incy, stream);                                             \
  }                                                                                                \
  cublasStatus_t cublas##Way##Matrix(int rows, int columns, int size, const void *a, int lda,      \
                                     void *b, int ldb) {                                           \
    return copy(rows, columns, size, a, lda, b, ldb);                                              \
  }                                                                                                \
  cublasStatus_t cublas##Way##MatrixAsync(int rows, int columns, int size, const void *a, int lda, \
                                          void *b, int ldb, cudaStream_t stream) {                 \
    return copy(rows, columns, size, a, lda, b, ldb, stream);                                      \
  }

VKCC_COPIES(Set)
VKCC_COPIES(Get)
