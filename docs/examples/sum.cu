__global__ void sum(const float *values, float *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float own = i < n ? values[i] : 0.0f;
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    own += __shfl_down_sync(0xffffffff, own, offset);
  if (threadIdx.x % warpSize == 0)
    atomicAdd(total, own);
}
