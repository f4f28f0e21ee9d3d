// Averages each value with the next one of its block, again and again. Threads past the end return
// before the barriers.

__global__ void smooth(const float *in, float *out, int count, int rounds) {
  __shared__ float tile[256];
  const int own = threadIdx.x, i = blockIdx.x * blockDim.x + own;
  if (i >= count)
    return;
  const int next = own == 255 || i + 1 == count ? own : own + 1;
  float value = in[i];
  for (int round = 0; round < rounds; ++round) {
    tile[own] = value;
    __syncthreads();
    value = 0.5f * (value + tile[next]);
    __syncthreads();
  }
  out[i] = value;
}
