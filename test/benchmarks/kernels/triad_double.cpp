// The triad in double, which moves half as many bytes when it is narrowed.
#include "../benchmark.hpp"

#ifdef KERNEL
KERNEL void triad_double(double *a, const double *b, const double *c, double scale, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = b[i] + scale * c[i];
}
#else
#include "../triad.hpp"

BENCHMARK(triad_double) { bench::triad<double>(problem); }
#endif
