// Sums geometric series, two at a time in half precision.
#include <cuda_fp16.h>

__global__ void half_series(const float2 *ratios, float2 *sums, int terms) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  const __half2 ratio = __float22half2_rn(ratios[i]), one = __float2half2_rn(1);
  __half2 sum = one;
  for (int term = 1; term < terms; ++term)
    sum = __hfma2(sum, ratio, one);
  sums[i] = __half22float2(sum);
}
