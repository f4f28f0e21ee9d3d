// A handle of cuBLAS, and what every function does with one.
#pragma once

#include "blas/launcher.hpp"

#include <vkcc/cuda/cublas_v2.h>

#include <functional>

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
};

namespace vkcc::cublas {

/// One call of a function. Its failures are exceptions, which `run` turns into a status.
class Operation : public blas::Launcher {
public:
  Operation(const char *name, const cublasContext &handle) : name_(name), handle_(handle) {}
  ~Operation() override;

  vkcc_device *device() override;
  void *scratch(std::size_t bytes) override;

  /// Many programs ignore the status, so a refusal is printed too.
  void require(bool condition, const char *problem,
               cublasStatus_t status = CUBLAS_STATUS_INVALID_VALUE) const;
  bool has_host_pointers() const { return handle_.pointer_mode == CUBLAS_POINTER_MODE_HOST; }
  /// Waits for the stream.
  void copy_to_host(void *to, const void *from, std::size_t bytes) const;

  template <class T> blas::Factor<T> factor(const T *given) const {
    require(given != nullptr, "a factor is null");
    return has_host_pointers() ? blas::Factor<T>{nullptr, *given} : blas::Factor<T>{given, 0};
  }

private:
  void start(const blas::Call &call, std::span<const vkcc_arg> args) override;

  const char *name_;
  const cublasContext &handle_;
  void *scratch_ = nullptr;
};

cublasStatus_t run(const char *name, cublasHandle_t handle,
                   const std::function<void(Operation &)> &body) noexcept;

/// The name of a kernel of kernels/vectors.cpp.
template <class T> std::string for_type(const char *kernel) {
  return std::string(kernel) + (sizeof(T) == 4 ? "_f32" : "_f64");
}

/// With a negative step, the first element lies last.
template <class T> blas::Vector<T> vector_at(T *lowest, std::int64_t count, std::int64_t step) {
  return {step < 0 && count > 0 ? lowest - (count - 1) * step : lowest, step};
}

} // namespace vkcc::cublas
