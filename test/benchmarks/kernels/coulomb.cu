// The screened potential of point charges on a line of points, in double precision.

__global__ void coulomb(const double *atoms, double *potential, double spacing, double screening,
                        int atom_count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  double x = i * spacing, sum = 0.0;
  for (int a = 0; a < atom_count; a++) {
    double dx = x - atoms[4 * a], dy = atoms[4 * a + 1], dz = atoms[4 * a + 2];
    double r = sqrt(dx * dx + dy * dy + dz * dz);
    sum += atoms[4 * a + 3] * exp(-screening * r) / r;
  }
  potential[i] = sum;
}
