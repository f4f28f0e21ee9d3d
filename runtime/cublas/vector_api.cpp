// Level 1 of cuBLAS.
#include "cublas/handle.hpp"

#include <algorithm>

using namespace vkcc::blas;
using namespace vkcc::cublas;

namespace {

template <class T>
cublasStatus_t update(const char *name, cublasHandle_t handle, Update how, int n, const T *x,
                      int incx, T *y, int incy, const T *first = nullptr,
                      const T *second = nullptr) {
  return run(name, handle, [&](Operation &on) {
    if (n <= 0 || (how == Update::scale && incx <= 0))
      return;
    const bool scales = how != Update::copy && how != Update::swap;
    const auto groups = static_cast<unsigned>(groups_for(n, vector_threads));
    on.launch({Library::vectors, for_type<T>("update"), {groups, 1, 1}, vector_threads}, how, n,
              vector_at(x, n, incx), vector_at(y, n, incy), scales ? on.factor(first) : Factor<T>{},
              how == Update::rotate ? on.factor(second) : Factor<T>{});
  });
}

/// Sums in `T`. Where the vectors hold another type, `stored` is the ending of its kernels' names.
template <class T, class Stored, class Result>
cublasStatus_t fold(const char *name, cublasHandle_t handle, Fold how, int n, const Stored *x,
                    int incx, const Stored *y, int incy, Result *result,
                    const std::string &stored = for_type<T>("")) {
  return run(name, handle, [&](Operation &on) {
    constexpr std::uint64_t most_groups = 1024, each_thread = 8;
    on.require(result != nullptr, "the result is null");
    if (n < 0 || (how != Fold::dot && incx <= 0))
      n = 0;
    const auto groups = static_cast<unsigned>(
        std::clamp<std::uint64_t>(groups_for(n, each_thread * vector_threads), 1, most_groups));
    auto *parts = static_cast<Folded<T> *>(on.scratch((groups + 1) * sizeof(Folded<T>)));
    void *target = on.has_host_pointers() ? static_cast<void *>(parts + groups) : result;
    on.launch({Library::vectors, "fold" + stored, {groups, 1, 1}, vector_threads}, how, n,
              vector_at(x, n, incx), vector_at(y, n, incy), parts);
    on.launch({Library::vectors, "finish" + stored, {1, 1, 1}, vector_threads}, how, groups, parts,
              target, target);
    if (on.has_host_pointers())
      on.copy_to_host(result, target, sizeof(Result));
  });
}

cublasStatus_t fold_any(const char *name, cublasHandle_t handle, Fold how, int n, const void *x,
                        int incx, const void *y, int incy, void *result,
                        std::array<cudaDataType, 3> types, cudaDataType sums) {
  const auto as = [&]<class Stored>(auto zero, Stored *typed, const char *stored) {
    return fold<decltype(zero)>(name, handle, how, n, static_cast<const Stored *>(x), incx,
                                static_cast<const Stored *>(y), incy, typed, stored);
  };
  const auto are = [&](cudaDataType stored, cudaDataType summed) {
    return std::ranges::count(types, stored) == 3 && sums == summed;
  };
  if (are(CUDA_R_16F, CUDA_R_32F))
    return as(0.0F, static_cast<std::uint16_t *>(result), "_f16");
  if (are(CUDA_R_16BF, CUDA_R_32F))
    return as(0.0F, static_cast<std::uint16_t *>(result), "_bf16");
  if (are(CUDA_R_32F, CUDA_R_32F))
    return as(0.0F, static_cast<float *>(result), "_f32");
  if (are(CUDA_R_64F, CUDA_R_64F))
    return as(0.0, static_cast<double *>(result), "_f64");
  return run(name, handle, [](Operation &on) {
    on.require(false, "these types are not supported together", CUBLAS_STATUS_NOT_SUPPORTED);
  });
}

} // namespace

cublasStatus_t cublasDotEx(cublasHandle_t h, int n, const void *x, cudaDataType x_type, int incx,
                           const void *y, cudaDataType y_type, int incy, void *result,
                           cudaDataType result_type, cudaDataType sums) {
  return fold_any(__func__, h, Fold::dot, n, x, incx, y, incy, result,
                  {x_type, y_type, result_type}, sums);
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t h, int n, const void *x, cudaDataType x_type, int incx,
                            void *result, cudaDataType result_type, cudaDataType sums) {
  return fold_any(__func__, h, Fold::norm, n, x, incx, x, 0, result, {x_type, x_type, result_type},
                  sums);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define VKCC_LEVEL_1(S, s, T)                                                                      \
  cublasStatus_t cublas##S##scal(cublasHandle_t h, int n, const T *alpha, T *x, int incx) {        \
    return update<T>(__func__, h, Update::scale, n, x, incx, nullptr, 0, alpha);                   \
  }                                                                                                \
  cublasStatus_t cublas##S##axpy(cublasHandle_t h, int n, const T *alpha, const T *x, int incx,    \
                                 T *y, int incy) {                                                 \
    return update<T>(__func__, h, Update::add, n, x, incx, y, incy, alpha);                        \
  }                                                                                                \
  cublasStatus_t cublas##S##copy(cublasHandle_t h, int n, const T *x, int incx, T *y, int incy) {  \
    return update<T>(__func__, h, Update::copy, n, x, incx, y, incy);                              \
  }                                                                                                \
  cublasStatus_t cublas##S##swap(cublasHandle_t h, int n, T *x, int incx, T *y, int incy) {        \
    return update<T>(__func__, h, Update::swap, n, x, incx, y, incy);                              \
  }                                                                                                \
  cublasStatus_t cublas##S##rot(cublasHandle_t h, int n, T *x, int incx, T *y, int incy,           \
                                const T *cosine, const T *sine) {                                  \
    return update<T>(__func__, h, Update::rotate, n, x, incx, y, incy, cosine, sine);              \
  }                                                                                                \
  cublasStatus_t cublas##S##dot(cublasHandle_t h, int n, const T *x, int incx, const T *y,         \
                                int incy, T *result) {                                             \
    return fold<T>(__func__, h, Fold::dot, n, x, incx, y, incy, result);                           \
  }                                                                                                \
  VKCC_FOLD(cublas##S##asum, magnitudes, T, T)                                                     \
  VKCC_FOLD(cublas##S##nrm2, norm, T, T)                                                           \
  VKCC_FOLD(cublasI##s##amax, largest, T, int)                                                     \
  VKCC_FOLD(cublasI##s##amin, smallest, T, int)

#define VKCC_FOLD(name, how, T, Result)                                                            \
  cublasStatus_t name(cublasHandle_t h, int n, const T *x, int incx, Result *result) {             \
    return fold<T>(__func__, h, Fold::how, n, x, incx, x, 0, result);                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

VKCC_LEVEL_1(S, s, float)
VKCC_LEVEL_1(D, d, double)
