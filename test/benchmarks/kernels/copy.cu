// Not one of the compared kernels: its bandwidth is the measure for those that are bound by memory.

__global__ void copy(const float4 *in, float4 *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i];
}
