// The triad in double, which moves half as many bytes when it is narrowed.

__global__ void triad_double(double *a, const double *b, const double *c, double scale, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = b[i] + scale * c[i];
}
