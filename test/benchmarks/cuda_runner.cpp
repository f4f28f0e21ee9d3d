#include "runner.hpp"

#ifdef VKCC_BENCHMARK_CUDA
#include <cuda_runtime_api.h>

#include <stdexcept>

namespace bench {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

dim3 dimensions(Extent extent) { return dim3(extent.x, extent.y, extent.z); }

class CudaRunner final : public Runner {
public:
  CudaRunner(const Problem &problem, const std::string &module, const std::string &kernel)
      : problem_(problem) {
    check(cudaLibraryLoadFromFile(&library_, module.c_str(), nullptr, nullptr, 0, nullptr, nullptr,
                                  0));
    check(cudaLibraryGetKernel(&kernel_, library_, kernel.c_str()));
    for (const Bytes &bytes : problem.buffers) {
      check(cudaMalloc(&buffers_.emplace_back(), bytes.size()));
      check(cudaMemcpy(buffers_.back(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
    }
    for (const auto &[buffer, value] : problem.arguments)
      arguments_.push_back(buffer < 0 ? const_cast<std::byte *>(value.data())
                                      : static_cast<void *>(&buffers_[buffer]));
  }
  ~CudaRunner() override {
    for (void *buffer : buffers_)
      cudaFree(buffer);
    cudaLibraryUnload(library_);
  }

  std::vector<double> launch(int count) override {
    std::vector<cudaEvent_t> events(count + 1);
    for (cudaEvent_t &event : events)
      check(cudaEventCreate(&event));
    check(cudaEventRecord(events[0]));
    for (int i = 0; i < count; ++i) {
      check(cudaLaunchKernel(kernel_, dimensions(problem_.groups), dimensions(problem_.workgroup),
                             arguments_.data(), 0, nullptr));
      check(cudaEventRecord(events[i + 1]));
    }
    check(cudaDeviceSynchronize());
    std::vector<double> seconds(count);
    for (int i = 0; i < count; ++i) {
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, events[i], events[i + 1]));
      seconds[i] = milliseconds / 1000;
    }
    for (cudaEvent_t event : events)
      check(cudaEventDestroy(event));
    return seconds;
  }

  Bytes read(int buffer) override {
    Bytes bytes(problem_.buffers[buffer].size());
    check(cudaMemcpy(bytes.data(), buffers_[buffer], bytes.size(), cudaMemcpyDeviceToHost));
    return bytes;
  }

private:
  const Problem &problem_;
  cudaLibrary_t library_{};
  cudaKernel_t kernel_{};
  std::vector<void *> buffers_, arguments_;
};

} // namespace

std::string cuda_device_name() {
  cudaDeviceProp properties{};
  return cudaGetDeviceProperties(&properties, 0) == cudaSuccess ? properties.name : "";
}

std::unique_ptr<Runner> cuda_runner(const Problem &problem, const std::string &module,
                                    const std::string &kernel) {
  return std::make_unique<CudaRunner>(problem, module, kernel);
}

} // namespace bench
#else
std::string bench::cuda_device_name() { return {}; }

std::unique_ptr<bench::Runner> bench::cuda_runner(const Problem &, const std::string &,
                                                  const std::string &) {
  return nullptr;
}
#endif
