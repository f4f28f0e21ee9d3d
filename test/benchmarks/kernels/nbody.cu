// All-pairs gravity, a block of bodies at a time through shared memory. n is a multiple of the
// block.

constexpr int block = 256;
constexpr float softening = 0.01f;

struct alignas(16) Body {
  float x, y, z, mass;
};

__global__ void nbody(const Body *bodies, float *acceleration, int n) {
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
