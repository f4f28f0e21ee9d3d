// Times upstream CUB's device-wide algorithms. Build it with nvcc and with vkcc-nvcc.
#include <cub/cub.cuh>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

constexpr int n = 1 << 26;

/// `run(scratch, bytes)` is one of CUB's calls. The digest must be the same under both compilers.
template <class Run> void report(const char *name, const unsigned *result, Run run) {
  size_t bytes = 0;
  void *scratch = nullptr;
  run(scratch, bytes);
  cudaMalloc(&scratch, bytes);
  // An idle GPU takes a while to raise its clock.
  run(scratch, bytes);
  for (const auto begun = std::chrono::steady_clock::now();
       std::chrono::steady_clock::now() - begun < std::chrono::milliseconds(300);) {
    run(scratch, bytes);
    cudaDeviceSynchronize();
  }
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  std::vector<float> times(15);
  for (float &time : times) {
    cudaEventRecord(start);
    for (int i = 0; i < 5; ++i)
      run(scratch, bytes);
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&time, start, end);
  }
  std::sort(times.begin(), times.end());
  std::vector<unsigned> values(n);
  const cudaError_t error = cudaMemcpy(values.data(), result, 4 * n, cudaMemcpyDefault);
  unsigned digest = 0;
  for (const unsigned value : values)
    digest = digest * 31 + value;
  std::printf("%-14s %7.3f ms  digest %08x  %s\n", name, times[7] / 5, digest,
              cudaGetErrorName(error));
  cudaFree(scratch);
}

int main() {
  std::vector<unsigned> values(n);
  unsigned seed = 1;
  for (unsigned &value : values)
    seed = seed * 1664525 + 1013904223, value = seed ^ seed >> 16;
  unsigned *keys, *in, *sorted, *out;
  for (unsigned **each : {&keys, &in, &sorted, &out}) {
    cudaMalloc(each, 4 * n);
    cudaMemcpy(*each, values.data(), 4 * n, cudaMemcpyDefault);
  }
  report("reduce", out,
         [&](void *scratch, size_t &bytes) { cub::DeviceReduce::Sum(scratch, bytes, in, out, n); });
  report("scan", out, [&](void *scratch, size_t &bytes) {
    cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, n);
  });
  report("sort", sorted, [&](void *scratch, size_t &bytes) {
    cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n);
  });
  report("sort of pairs", out, [&](void *scratch, size_t &bytes) {
    cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted, in, out, n);
  });
}
