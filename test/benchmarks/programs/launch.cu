// Prints the microseconds that launches and copies take, in the order of compare.sh, which runs it.
// With an argument it launches once and ends, for timing a whole program.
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
    cudaMalloc(&device, 2 * host.size());
    const auto copy = [&](void *to, const void *from) {
      return best_microseconds(3, [&] { cudaMemcpy(to, from, host.size(), cudaMemcpyDefault); });
    };
    const double upload = copy(device, host.data()), download = copy(host.data(), device);
    const double within = best_microseconds(
        50, [&] { cudaMemcpy(device + host.size(), device, host.size(), cudaMemcpyDefault); });
    const double rows = best_microseconds(50, [&] {
      cudaMemcpy2D(device + host.size(), 4096, device, 2048, 2000, host.size() / 4096,
                   cudaMemcpyDefault);
    });
    const double round_trip = best_microseconds(1000, [&] {
      cudaMemcpy(counter, &expected, sizeof expected, cudaMemcpyDefault);
      launch();
      cudaMemcpy(&result, counter, sizeof result, cudaMemcpyDefault);
    });
    std::printf("%.2f %.2f %.0f %.0f %.1f %.1f %.1f\n", batched, waited, upload, download, within,
                rows, round_trip);
  }
  cudaMemcpy(&result, counter, sizeof result, cudaMemcpyDeviceToHost);
  return result != expected;
}
