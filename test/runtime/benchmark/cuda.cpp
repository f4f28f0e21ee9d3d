#include "backend.hpp"

#include <cuda_runtime_api.h>

#include <stdexcept>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

/// Its memory lasts until the process ends.
class Cuda final : public Backend {
public:
  explicit Cuda(const std::string &module) {
    cudaLibrary_t library{};
    check(cudaLibraryLoadFromFile(&library, module.c_str(), nullptr, nullptr, 0, nullptr, nullptr,
                                  0));
    check(cudaLibraryGetKernel(&kernel_, library, "touch"));
    check(cudaMalloc(&count_, sizeof(unsigned)));
    check(cudaMemset(count_, 0, sizeof(unsigned)));
    check(cudaMalloc(&local_, transfer_bytes));
    check(cudaMallocHost(&pinned_, transfer_bytes));
  }

  std::string name() override { return "CUDA"; }
  void launch() override {
    void *argument = static_cast<void *>(&count_);
    check(cudaLaunchKernel(kernel_, {1, 1, 1}, {1, 1, 1}, &argument, 0, nullptr));
  }
  void wait() override { check(cudaStreamSynchronize(nullptr)); }
  unsigned count() override {
    unsigned value = 0;
    check(cudaMemcpy(&value, count_, sizeof value, cudaMemcpyDeviceToHost));
    return value;
  }

  std::span<char> pinned() override { return {static_cast<char *>(pinned_), transfer_bytes}; }
  void upload(const char *pageable) override {
    check(cudaMemcpyAsync(local_, pageable ? pageable : pinned_, transfer_bytes,
                          cudaMemcpyHostToDevice));
  }
  void download(char *pageable) override {
    check(cudaMemcpyAsync(pageable ? pageable : pinned_, local_, transfer_bytes,
                          cudaMemcpyDeviceToHost));
  }

private:
  cudaKernel_t kernel_{};
  void *count_ = nullptr;
  void *local_ = nullptr;
  void *pinned_ = nullptr;
};

} // namespace

std::unique_ptr<Backend> open_cuda(const std::string &module) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
    return nullptr;
  return std::make_unique<Cuda>(module);
}
