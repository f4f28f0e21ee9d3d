// STREAM's triad: one element per thread.
#include "../benchmark.hpp"

#ifdef KERNEL
KERNEL void triad(float *a, const float *b, const float *c, float scale, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = b[i] + scale * c[i];
}
#else
#include "../triad.hpp"

BENCHMARK(triad) { bench::triad<float>(problem); }
#endif
