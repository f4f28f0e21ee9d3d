// A continued fraction for each element, whose time goes into exact divisions and casts.

__global__ void fractions(const float *in, int *out, int terms, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float x = in[i], value = x;
  int wholes = 0;
  for (int term = 0; term < terms; ++term) {
    value = x + x / value;
    wholes += (int)value;
  }
  out[i] = wholes;
}
