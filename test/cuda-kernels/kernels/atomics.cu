// Atomics, fences, and variables in device memory.

#include <initializer_list>

// launch: integer_atomics; grid=3 block=40; i32[120]:-1000:1000 i32[8]:-5:5 u32[6]:0:9
__global__ void integer_atomics(const int *in, int *s, unsigned *u) {
  int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(&s[0], value);
  atomicSub(&s[1], value);
  atomicMin(&s[2], value);
  atomicMax(&s[3], value);
  atomicAnd(&s[4], value | 0x55);
  atomicOr(&s[5], value & 0x330);
  atomicXor(&s[6], value);
  atomicAdd_system(&s[7], 2);
  atomicInc(&u[0], 17);
  atomicDec(&u[1], 137);
  atomicMax(&u[2], (unsigned)value);
  atomicMin(&u[3], (unsigned)value);
  atomicAdd(&u[4], atomicExch(&u[5], 7) == 7);
}

__device__ float atomic_max_float(float *address, float value) {
  int *bits = (int *)address, old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (assumed != old);
  return __int_as_float(old);
}

// launch: float_atomics; grid=2 block=50; f32[100]:0:1 f32[3]
__global__ void float_atomics(const float *in, float *out) {
  __shared__ float total;
  if (threadIdx.x == 0)
    total = 0;
  __syncthreads();
  float value = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd_block(&total, value);
  atomic_max_float(out + 1, value);
  atomicExch(out + 2, 2.5f);
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(out, total);
}

// launch: short_atomics; block=30; u16[4]
__global__ void short_atomics(unsigned short *counts) {
  unsigned short *own = counts + threadIdx.x % 3, seen = 0, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(own, assumed, (unsigned short)(assumed + threadIdx.x));
  } while (seen != assumed);
}

// launch: histogram; grid=2 block=32; u8[300]:0:256 u32[16] i32:300
__global__ void histogram(const unsigned char *data, unsigned *bins, int n) {
  __shared__ unsigned local[16];
  if (threadIdx.x < 16)
    local[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n / 4; i += blockDim.x * gridDim.x) {
    uchar4 four = reinterpret_cast<const uchar4 *>(data)[i];
    for (unsigned char byte : {four.x, four.y, four.z, four.w})
      atomicAdd(local + (byte >> 4), 1u);
  }
  __syncthreads();
  if (threadIdx.x < 16)
    atomicAdd(bins + threadIdx.x, local[threadIdx.x]);
}

__device__ unsigned int retired = 0;

// launch: last_block_sums; grid=5 block=8 times=2; i32[40]:0:100 i32[5] i32[1]
__global__ void last_block_sums(const int *in, volatile int *partial, int *total) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    int sum = 0;
    for (int i = 0; i < 8; i++)
      sum += in[8 * blockIdx.x + i];
    partial[blockIdx.x] = sum;
    __threadfence();
    last = atomicInc(&retired, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (last && threadIdx.x < gridDim.x)
    atomicAdd(total, __ldcg((const int *)partial + threadIdx.x));
}

__constant__ float taps[5];
__constant__ int radius;
__device__ const float scales[] = {1.0f, 0.5f, 0.25f};

// launch: filter; block=20; f32[24]:-1:1 f32[20] taps=f32[5]:0:1 radius=i32[1]:2:3
__global__ void filter(const float *in, float *out) {
  float sum = 0;
  for (int k = -radius; k <= radius; k++)
    sum += taps[k + radius] * in[threadIdx.x + 2 + k];
  out[threadIdx.x] = sum * scales[threadIdx.x % 3];
}

struct Material {
  float density;
  int kind;
  double stiffness;
};
__constant__ Material materials[3] = {{1.5f, 2, 1e3}, {2.5f, 0, 2e3}, {0.5f, 1, 3e3}};
__device__ int launches = 10;
__device__ float history[6];

// launch: remember; block=6 times=3; i32[1] history=f32[6]:0:1
__global__ void remember(int *seen) {
  const Material &own = materials[materials[threadIdx.x % 3].kind];
  history[threadIdx.x] += own.density * own.stiffness;
  if (threadIdx.x == 0)
    *seen = ++launches;
}
