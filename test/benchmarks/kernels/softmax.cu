// Softmax with a block for each row, and reductions by warp shuffles.
#include <float.h>

__device__ float warp_max(float value) {
  for (int offset = 16; offset > 0; offset /= 2)
    value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, offset));
  return value;
}

__device__ float warp_sum(float value) {
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_xor_sync(0xffffffff, value, offset);
  return value;
}

__global__ void softmax(const float *in, float *out, int columns) {
  __shared__ float maxima[32], sums[32];
  const float *x = in + (size_t)blockIdx.x * columns;
  float *y = out + (size_t)blockIdx.x * columns;
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;

  float top = -FLT_MAX;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    top = fmaxf(top, x[i]);
  top = warp_max(top);
  if (lane == 0)
    maxima[warp] = top;
  __syncthreads();
  top = warp_max(lane < warps ? maxima[lane] : -FLT_MAX);

  float sum = 0.0f;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    sum += expf(x[i] - top);
  sum = warp_sum(sum);
  if (lane == 0)
    sums[warp] = sum;
  __syncthreads();
  sum = warp_sum(lane < warps ? sums[lane] : 0.0f);

  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    y[i] = expf(x[i] - top) / sum;
}
