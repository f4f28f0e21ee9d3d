#include "cublas/handle.hpp"

#include <vkcc/cuda/detail/registration.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <vector>

namespace vkcc::cublas {
namespace {

struct Failure {
  cublasStatus_t status;
};

void check(cudaError_t error) {
  if (error != cudaSuccess)
    throw Failure{error == cudaErrorMemoryAllocation ? CUBLAS_STATUS_ALLOC_FAILED
                                                     : CUBLAS_STATUS_EXECUTION_FAILED};
}

/// Tells CUDA's runtime of the kernel at its first use, and returns what stands for it there.
const void *stub_for(const blas::Call &call) {
  struct Known {
    std::mutex mutex;
    std::map<blas::Library, vkcc_cuda_image> images;
    std::map<std::string, vkcc_cuda_symbol> symbols;
  };
  // It is never destroyed, since the destructors of globals may call cuBLAS.
  static auto &known = *new Known;
  const std::scoped_lock lock(known.mutex);
  const auto [entry, added] = known.symbols.try_emplace(call.kernel);
  if (added) {
    const std::span code = blas::code_of(call.library);
    const vkcc_cuda_image image{code.data(), static_cast<std::uint32_t>(code.size()), 0};
    entry->second = {&entry->second, entry->first.c_str(), VKCC_CUDA_KERNEL, 0};
    vkcc_cuda_register(&known.images.try_emplace(call.library, image).first->second, &entry->second,
                       1);
  }
  return entry->second.host;
}

} // namespace

Operation::~Operation() {
  if (scratch_)
    cudaFreeAsync(scratch_, handle_.stream);
}

vkcc_device *Operation::device() {
  vkcc_device *current = vkcc_cuda_current_device();
  check(current ? cudaSuccess : cudaErrorNoDevice);
  return current;
}

void *Operation::scratch(std::size_t bytes) {
  check(cudaMallocAsync(&scratch_, bytes, handle_.stream));
  return scratch_;
}

void Operation::require(bool condition, const char *problem, cublasStatus_t status) const {
  if (condition)
    return;
  std::fprintf(stderr, "vkcc: error: %s: %s\n", name_, problem);
  throw Failure{status};
}

void Operation::copy_to_host(void *to, const void *from, std::size_t bytes) const {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, handle_.stream));
  check(cudaStreamSynchronize(handle_.stream));
}

void Operation::start(const blas::Call &call, std::span<const vkcc_arg> args) {
  std::vector<void *> addresses;
  for (const vkcc_arg &arg : args)
    addresses.push_back(const_cast<void *>(arg.data));
  const auto [x, y, z] = call.groups;
  check(cudaLaunchKernel(stub_for(call), {x, y, z}, call.threads, addresses.data(), 0,
                         handle_.stream));
}

cublasStatus_t run(const char *name, cublasHandle_t handle,
                   const std::function<void(Operation &)> &body) noexcept {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  try {
    Operation operation(name, *handle);
    body(operation);
    return CUBLAS_STATUS_SUCCESS;
  } catch (const Failure &failure) {
    return failure.status;
  } catch (const std::exception &) {
    return CUBLAS_STATUS_ALLOC_FAILED;
  }
}

} // namespace vkcc::cublas
