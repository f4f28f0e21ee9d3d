// Sums quotients of doubles.

__global__ void harmonic(const double *starts, double *sums, int terms) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  double sum = 0, divisor = starts[i];
  for (int term = 0; term < terms; ++term, divisor += 1)
    sum += starts[i] / divisor;
  sums[i] = sum;
}
