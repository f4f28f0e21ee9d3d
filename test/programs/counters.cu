// atomicInc and atomicDec under contention, where a warp takes its steps at once.
// RUN: vkcc-nvcc --vkcc-verify-each %s -o %t && %t 256
// RUN: %if warps8 %{ %warps8 %t 8 %}
#include "Inputs/show.h"

#include <algorithm>

__global__ void count(unsigned *counters, unsigned limit, bool up, unsigned *seen) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // The first lanes of the grid share a counter, and later ones take turns between two.
  unsigned *own = counters + (i < 512 ? 0 : i % 2);
  if (i % 7 != 3)
    seen[i] = up ? atomicInc(own, limit) : atomicDec(own, limit);
}

int main(int, char **argv) {
  constexpr unsigned threads = 1024;
  const int block = std::atoi(argv[1]);
  unsigned *counters = zeros<unsigned>(2), *seen = zeros<unsigned>(threads);
  for (const unsigned limit : {0U, 1U, 17U, 255U, 256U, 100000U, ~0U})
    for (const bool up : {false, true}) {
      unsigned values[2] = {~0U - 5, 9}, got[2];
      OK(cudaMemcpy(counters, values, sizeof values, cudaMemcpyDefault));
      count<<<threads / block, block>>>(counters, limit, up, seen);
      std::vector<unsigned> old(threads), expected(threads);
      for (unsigned i = 0; i < threads; ++i)
        if (unsigned &value = values[i < 512 ? 0 : i % 2]; i % 7 != 3) {
          expected[i] = value;
          value = up                            ? (value >= limit ? 0 : value + 1)
                  : value == 0 || value > limit ? limit
                                                : value - 1;
        }
      OK(cudaMemcpy(got, counters, sizeof got, cudaMemcpyDefault));
      OK(cudaMemcpy(old.data(), seen, threads * sizeof(unsigned), cudaMemcpyDefault));
      std::sort(old.begin(), old.end());
      std::sort(expected.begin(), expected.end());
      if (got[0] != values[0] || got[1] != values[1] || old != expected)
        return std::printf("wrong for the limit %u, %s\n", limit, up ? "up" : "down"), 1;
    }
}
