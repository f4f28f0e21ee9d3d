// Layers of neural networks.
#include <cassert>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cublas_v2.h>

static cublasHandle_t handle;

template <class T> struct alignas(16) Packed {
  static constexpr int size = 16 / sizeof(T);
  T payload[size];

  Packed() = default;
  __device__ explicit Packed(int4 bits) { memcpy(&payload, &bits, sizeof bits); }
  __device__ int4 bits() const {
    int4 all;
    memcpy(&all, &payload, sizeof all);
    return all;
  }
};

// launch: gelu; block=10; f32[40] f32[40]:-4:4
__global__ void gelu(float *out, const float *in) {
  int i = threadIdx.x * Packed<float>::size;
  Packed<float> pack(__ldcs(reinterpret_cast<const int4 *>(in + i)));
  for (float &x : pack.payload)
    x = 0.5f * x * (1.0f + tanhf(sqrtf(2.0f / M_PI) * (x + 0.044715f * x * x * x)));
  *reinterpret_cast<int4 *>(out + i) = pack.bits();
}

struct __align__(8) Running {
  float top, sum;
};

// launch: online_softmax; grid=2 block=32; f32[100]:-9:9 f32[100] i32:50
__global__ void online_softmax(const float *in, float *out, int columns) {
  const auto join = [](Running a, Running b) {
    float top = fmaxf(a.top, b.top);
    return Running{top, a.sum * expf(a.top - top) + b.sum * expf(b.top - top)};
  };
  in += blockIdx.x * columns;
  Running own{-FLT_MAX, 0};
  for (int i = threadIdx.x; i < columns; i += 32)
    own = join(own, {in[i], 1});
  for (int mask = 16; mask; mask /= 2)
    own = join(own, {__shfl_xor_sync(~0u, own.top, mask), __shfl_xor_sync(~0u, own.sum, mask)});
  for (int i = threadIdx.x; i < columns; i += 32)
    out[blockIdx.x * columns + i] = std::exp(in[i] - own.top) / own.sum;
}

struct Adam {
  float rate, beta1, beta2, epsilon;
};

// launch: adamw; block=32 times=2; f32[30]:-1:1 f32[30]:-1:1 f32[30] f32[30] i64:30 i32:3
__global__ void adamw(float *weights, const float *gradients, float *m, float *v, long n,
                      int step) {
  constexpr Adam adam{1e-2f, 0.9f, 0.999f, 1e-8f};
  long i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  m[i] = fmaf(adam.beta1, m[i] - gradients[i], gradients[i]);
  v[i] = adam.beta2 * v[i] + (1 - adam.beta2) * gradients[i] * gradients[i];
  float unbiased = m[i] / (1 - powf(adam.beta1, step));
  weights[i] -= adam.rate * (unbiased / (sqrtf(v[i]) + adam.epsilon) + 0.1f * weights[i]);
}

// launch: rope; grid=3 block=8; f32[48]:-1:1 i64[3]:0:50
__global__ void rope(float2 *x, const int64_t *positions) {
  float angle = positions[blockIdx.x] * powf(10000.0f, -(float)threadIdx.x / blockDim.x);
  float2 &pair = x[blockIdx.x * blockDim.x + threadIdx.x];
  pair = make_float2(pair.x * cosf(angle) - pair.y * sinf(angle),
                     pair.x * sinf(angle) + pair.y * cosf(angle));
}

struct Block {
  float scale;
  int8_t values[32];
};

// launch: quantize; grid=2 block=32; f32[64]:-3:3 u8[72]
__global__ void quantize(const float *in, void *out) {
  float x = in[blockIdx.x * 32 + threadIdx.x], top = fabsf(x);
  for (int mask = 16; mask > 0; mask >>= 1)
    top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, mask, 32));
  Block *block = (Block *)out + blockIdx.x;
  block->values[threadIdx.x] = roundf(x / (top / 127));
  if (threadIdx.x == 0)
    block->scale = top / 127;
}

// launch: embedding_backward; grid=6 block=4; f32[20] f32[24]:-1:1 i32[6]:0:5
__global__ void embedding_backward(float *table, const float *gradient, const int *tokens) {
  assert(tokens[blockIdx.x] < 5);
  atomicAdd(&table[tokens[blockIdx.x] * 4 + threadIdx.x], gradient[blockIdx.x * 4 + threadIdx.x]);
}

// launch: attention; block=8 shared=256; f32[32]:-1:1 f32[64]:-1:1 f32[64]:-1:1 f32[32] i32:16
__global__ void attention(const float *Q, const float *K, const float *V, float *O, int length) {
  constexpr int D = 4;
  extern __shared__ float sram[];
  float *keys = sram, *values = &sram[blockDim.x * D], top = -INFINITY, sum = 0, result[D] = {};
  for (int base = 0; base < length; base += blockDim.x) {
    for (int d = 0; d < D; d++) {
      keys[threadIdx.x * D + d] = K[(base + threadIdx.x) * D + d];
      values[threadIdx.x * D + d] = V[(base + threadIdx.x) * D + d];
    }
    __syncthreads();
    for (int j = 0; j < blockDim.x; j++) {
      float score = 0;
      for (int d = 0; d < D; d++)
        score += Q[threadIdx.x * D + d] * keys[j * D + d];
      float next = max(top, score), keep = expf(top - next), weight = expf(score - next);
      sum = sum * keep + weight, top = next;
      for (int d = 0; d < D; d++)
        result[d] = result[d] * keep + weight * values[j * D + d];
    }
    __syncthreads();
  }
  for (int d = 0; d < D; d++)
    O[threadIdx.x * D + d] = result[d] / sum;
}

void project(float *out, const float *in, const float *weights, int n) {
  const float one = 1, zero = 0;
  cublasCreate(&handle);
  cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, weights, n, in, n, &zero, out, n);
  gelu<<<n * n / 40, 10>>>(out, out);
}
