// A sum: a grid-stride loop, then a tree in shared memory, then one atomic per block.

constexpr int block = 256;

__global__ void reduction(const float *in, float *total, int n) {
  __shared__ float partial[block];
  int t = threadIdx.x;
  float sum = 0.0f;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  partial[t] = sum;
  __syncthreads();
  for (int stride = block / 2; stride > 0; stride >>= 1) {
    if (t < stride)
      partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0)
    atomicAdd(total, partial[0]);
}
