// A few long orbits in double, whose time is the latency of exact divisions and roots.

__global__ void orbits(const double *radii, double *out, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double x = radii[i], y = 0.1, vx = 0.01, vy = 1 / sqrt(x);
  for (int step = 0; step < steps; ++step) {
    double square = x * x + y * y, r = sqrt(square);
    vx -= 0.001 * (x / r) / square;
    vy -= 0.001 * (y / r) / square;
    x += 0.001 * vx;
    y += 0.001 * vy;
  }
  out[i] = x + y;
}
