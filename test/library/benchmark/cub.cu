#include "cub.hpp"

#include <cub/cub.cuh>

#include <memory>
#include <stdexcept>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

std::shared_ptr<unsigned> allocate(std::size_t bytes) {
  unsigned *memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

} // namespace

std::vector<double> time_cub(Task task, const std::vector<unsigned> &input, int count) {
  const int n = static_cast<int>(input.size());
  const auto in = allocate(4UL * n), out = allocate(4UL * n);
  const auto values = allocate(4UL * n), sorted_values = allocate(4UL * n);
  check(cudaMemcpy(in.get(), input.data(), 4UL * n, cudaMemcpyHostToDevice));
  std::size_t bytes = 0;
  const auto run = [&](void *scratch) {
    switch (task) {
    case Task::reduce:
      return cub::DeviceReduce::Sum(scratch, bytes, in.get(), out.get(), n);
    case Task::scan:
      return cub::DeviceScan::InclusiveSum(scratch, bytes, in.get(), out.get(), n);
    case Task::sort:
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, in.get(), out.get(), n);
    default:
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, in.get(), out.get(), values.get(),
                                             sorted_values.get(), n);
    }
  };
  check(run(nullptr));
  const auto scratch = allocate(bytes);

  std::vector<cudaEvent_t> events(count + 1);
  for (cudaEvent_t &event : events)
    check(cudaEventCreate(&event));
  for (cudaEvent_t event : events) {
    check(run(scratch.get()));
    check(cudaEventRecord(event));
  }
  check(cudaDeviceSynchronize());
  std::vector<double> seconds;
  for (int i = 0; i < count; ++i) {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, events[i], events[i + 1]));
    seconds.push_back(milliseconds / 1000);
  }
  for (cudaEvent_t event : events)
    check(cudaEventDestroy(event));
  return seconds;
}
