#include "runner.hpp"

#ifdef VKCC_BENCHMARK_CUDA
#include <cuda_runtime_api.h>

#include <cxxabi.h>

#include <stdexcept>

namespace bench {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

dim3 dimensions(Extent extent) { return dim3(extent.x, extent.y, extent.z); }

/// Finds a kernel by the name that vkcc gives it.
cudaKernel_t find_kernel(cudaLibrary_t library, const std::string &name) {
  unsigned count = 0;
  check(cudaLibraryGetKernelCount(&count, library));
  std::vector<cudaKernel_t> kernels(count);
  check(cudaLibraryEnumerateKernels(kernels.data(), count, library));
  for (cudaKernel_t kernel : kernels) {
    const char *symbol = nullptr;
    check(cudaFuncGetName(&symbol, kernel));
    const std::unique_ptr<char, void (*)(void *)> text(
        abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
    const std::string signature = text ? text.get() : symbol;
    if (signature == name || signature.starts_with(name + "(") ||
        signature.starts_with("void " + name + "("))
      return kernel;
  }
  throw std::runtime_error("CUDA: there is no kernel " + name);
}

class CudaRunner final : public Runner {
public:
  CudaRunner(const Problem &problem, const std::string &module, const std::string &kernel)
      : problem_(problem) {
    check(cudaLibraryLoadFromFile(&library_, module.c_str(), nullptr, nullptr, 0, nullptr, nullptr,
                                  0));
    kernel_ = find_kernel(library_, kernel);
    for (const Bytes &bytes : problem.buffers) {
      const auto variable = problem.variables.find(static_cast<int>(buffers_.size()));
      if (variable == problem.variables.end())
        check(cudaMalloc(&buffers_.emplace_back(), bytes.size()));
      else
        check(cudaLibraryGetGlobal(&buffers_.emplace_back(), nullptr, library_,
                                   variable->second.c_str()));
      check(cudaMemcpy(buffers_.back(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
    }
    for (const auto &[buffer, value] : problem.arguments)
      arguments_.push_back(buffer < 0 ? const_cast<std::byte *>(value.data())
                                      : static_cast<void *>(&buffers_[buffer]));
  }
  ~CudaRunner() override {
    for (std::size_t i = 0; i < buffers_.size(); ++i)
      if (!problem_.variables.contains(static_cast<int>(i)))
        cudaFree(buffers_[i]);
    cudaLibraryUnload(library_);
  }

  std::vector<double> launch(int count) override {
    std::vector<cudaEvent_t> events(count + 1);
    for (cudaEvent_t &event : events)
      check(cudaEventCreate(&event));
    check(cudaEventRecord(events[0]));
    for (int i = 0; i < count; ++i) {
      check(cudaLaunchKernel(kernel_, dimensions(problem_.groups), dimensions(problem_.workgroup),
                             arguments_.data(), problem_.shared_bytes, nullptr));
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
