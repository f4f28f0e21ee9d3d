// Kernels in the manner of benchmark suites.
#include <cuComplex.h>
#include <math_constants.h>

#define IN_RANGE(x, low, high) ((x) >= (low) && (x) <= (high))

inline __host__ __device__ float3 operator-(float3 a, float3 b) {
  return make_float3(a.x - b.x, a.y - b.y, a.z - b.z);
}
inline __host__ __device__ float dot(float3 a, float3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

// launch: md::energy; block=12 tolerance=1e-4; f32[36]:0:9 f32[12] i32:12
namespace md {
__global__ void energy(const float3 *positions, float *out, int n) {
  float sum = 0;
  for (int j = 0; j < n; j++) {
    if (j == threadIdx.x)
      continue;
    float3 d = positions[j] - positions[threadIdx.x];
    float inverse6 = 1.0f / (dot(d, d) * dot(d, d) * dot(d, d));
    sum += 4 * inverse6 * (inverse6 - 1);
  }
  out[threadIdx.x] = sum;
}
} // namespace md

// launch: path_finder; block=32; i32[192]:0:10 i32[32] i32:6
extern "C" __global__ void path_finder(const int *wall, int *result, int rows) {
  __shared__ int previous[32], next[32];
  int t = threadIdx.x;
  previous[t] = wall[t];
  __syncthreads();
  for (int row = 1;; row++) {
    bool computed = false;
    if (IN_RANGE(t, row, 31 - row)) {
      computed = true;
      next[t] = min(min(previous[t - 1], previous[t]), previous[t + 1]) + wall[32 * row + t];
    }
    __syncthreads();
    if (computed)
      previous[t] = next[t];
    __syncthreads();
    if (row == rows - 1)
      break;
  }
  result[t] = previous[t];
}

// launch: lu_diagonal; block=8 tolerance=1e-11; f64[64]:1:2
__global__ void lu_diagonal(double *m) {
  __shared__ double a[8][8];
  for (int i = 0; i < 8; i++)
    a[i][threadIdx.x] = m[8 * i + threadIdx.x] + (i == threadIdx.x ? 8 : 0);
  __syncthreads();
  for (int i = 0; i < 7; i++) {
    if (threadIdx.x > i) {
      a[threadIdx.x][i] /= a[i][i];
      for (int j = i + 1; j < 8; j++)
        a[threadIdx.x][j] -= a[threadIdx.x][i] * a[i][j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; i++)
    m[8 * i + threadIdx.x] = a[i][threadIdx.x];
}

// launch: dft; block=16 tolerance=1e-4; f32[32]:-1:1 f32[32]
__global__ void dft(const cuFloatComplex *in, cuFloatComplex *out) {
  cuFloatComplex sum = make_cuFloatComplex(0, 0);
  for (int k = 0; k < 16; k++) {
    float angle = -2 * CUDART_PI_F * (k * threadIdx.x % 16) / 16;
    sum = cuCaddf(sum, cuCmulf(in[k], make_cuFloatComplex(cosf(angle), sinf(angle))));
  }
  out[threadIdx.x] = cuCdivf(sum, make_cuComplex(2, 1));
}

class Random {
public:
  __device__ explicit Random(unsigned long long seed) : state(seed * 0x9e3779b97f4a7c15ULL + 1) {}
  __device__ __forceinline__ float next() {
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return (state >> 52) / 4096.0f;
  }

private:
  unsigned long long state;
};

__device__ __noinline__ bool in_circle(float x, float y) { return x * x + y * y < 1.0f; }

// launch: monte_carlo; grid=2 block=8; u32[16] i32:40
__global__ void monte_carlo(unsigned *hits, int samples) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  Random random(id);
  while (samples--) {
    float x = random.next();
    hits[id] += in_circle(x, random.next());
  }
}

// launch: pitched; block=5,4; u8[160]:0:256 u64:40
__global__ void pitched(unsigned char *image, size_t pitch) {
  ushort2 *row = (ushort2 *)(image + threadIdx.y * pitch);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 350 && __CUDACC_VER_MAJOR__ >= 9
  row[threadIdx.x] = make_ushort2(row[threadIdx.x].y, row[threadIdx.x].x / 3);
#endif
}
