// All-pairs gravity, a block of bodies at a time through shared memory. n is a multiple of the
// block.
#include "../benchmark.hpp"

constexpr int block = 256;
constexpr float softening = 0.01f;

struct alignas(16) Body {
  float x, y, z, mass;
};

#ifdef KERNEL
KERNEL void nbody(const Body *bodies, float *acceleration, int n) {
  __shared__ Body others[block];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Body self = bodies[i];
  float ax = 0.0f, ay = 0.0f, az = 0.0f;
  for (int first = 0; first < n; first += block) {
    others[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < block; j++) {
      float dx = others[j].x - self.x;
      float dy = others[j].y - self.y;
      float dz = others[j].z - self.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
      float scale = others[j].mass * inverse * inverse * inverse;
      ax += dx * scale;
      ay += dy * scale;
      az += dz * scale;
    }
    __syncthreads();
  }
  acceleration[3 * i] = ax;
  acceleration[3 * i + 1] = ay;
  acceleration[3 * i + 2] = az;
}
#else
#include <cmath>

BENCHMARK(nbody) {
  const int n = problem.size(1 << 17, 512);
  const auto bodies = problem.random<float>(4 * n, 0, 1);
  for (int i = 0; i < n; ++i)
    bodies[4 * i + 3] *= 10.0F / n;
  const auto acceleration = problem.output<float>(3 * n);
  problem.launch({n / block}, {block}, bodies, acceleration, n);
  const auto reference = [=](int element) {
    const float *self = &bodies[element / 3 * 4];
    double sum = 0;
    for (int j = 0; j < n; ++j) {
      const float *other = &bodies[4 * j];
      const double d[] = {other[0] - self[0], other[1] - self[1], other[2] - self[2]};
      const double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + softening;
      sum += other[3] * d[element % 3] / (square * std::sqrt(square));
    }
    return sum;
  };
  problem.expect(acceleration, reference, 1e-3, problem.size(512, 3 * n));
}
#endif
