// Prints the microseconds that a launch costs in a batch, and when each is waited for, and those
// of copying 64 MiB from and to pageable memory. With an
// argument it launches once and ends, for timing a whole program. compare.sh runs it.
#include <chrono>
#include <cstdio>
#include <vector>

__global__ void step(int *counter, int by) { *counter += by; }

template <class Body> double best_microseconds(int count, Body body) {
  double best = 1e30;
  for (int round = 0; round < 7; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < count; ++i)
      body();
    cudaDeviceSynchronize();
    best = min(best,
               std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
                       .count() /
                   count);
  }
  return best;
}

int main(int argc, char **) {
  int *counter = nullptr, expected = 1, result = 0;
  cudaMalloc(&counter, sizeof(int));
  cudaMemset(counter, 0, sizeof(int));
  step<<<1, 1>>>(counter, 1);
  const auto launch = [&] {
    step<<<1, 1>>>(counter, 1);
    ++expected;
  };
  if (argc == 1) {
    const double batched = best_microseconds(20000, launch);
    const double waited = best_microseconds(2000, [&] {
      launch();
      cudaDeviceSynchronize();
    });
    std::vector<char> host(64 << 20);
    char *device = nullptr;
    cudaMalloc(&device, host.size());
    const auto copy = [&](void *to, const void *from) {
      return best_microseconds(3, [&] { cudaMemcpy(to, from, host.size(), cudaMemcpyDefault); });
    };
    std::printf("%.2f %.2f %.0f %.0f\n", batched, waited, copy(device, host.data()),
                copy(host.data(), device));
  }
  cudaMemcpy(&result, counter, sizeof result, cudaMemcpyDeviceToHost);
  return result != expected;
}
