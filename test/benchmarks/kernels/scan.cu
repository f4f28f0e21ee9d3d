// Blelloch's exclusive scan of each block's 512 elements, and each block's total.

#define BLOCK 256
#define PAD(i) ((i) + ((i) >> 5))

__global__ void scan(const int *in, int *out, int *totals, int n) {
  __shared__ int temp[PAD(2 * BLOCK)];
  int t = threadIdx.x;
  int base = blockIdx.x * 2 * BLOCK;
  temp[PAD(t)] = base + t < n ? in[base + t] : 0;
  temp[PAD(t + BLOCK)] = base + t + BLOCK < n ? in[base + t + BLOCK] : 0;

  int offset = 1;
  for (int d = BLOCK; d > 0; d >>= 1) {
    __syncthreads();
    if (t < d) {
      int a = offset * (2 * t + 1) - 1;
      int b = offset * (2 * t + 2) - 1;
      temp[PAD(b)] += temp[PAD(a)];
    }
    offset *= 2;
  }
  if (t == 0) {
    totals[blockIdx.x] = temp[PAD(2 * BLOCK - 1)];
    temp[PAD(2 * BLOCK - 1)] = 0;
  }
  for (int d = 1; d <= BLOCK; d *= 2) {
    offset >>= 1;
    __syncthreads();
    if (t < d) {
      int a = offset * (2 * t + 1) - 1;
      int b = offset * (2 * t + 2) - 1;
      int left = temp[PAD(a)];
      temp[PAD(a)] = temp[PAD(b)];
      temp[PAD(b)] += left;
    }
  }
  __syncthreads();
  if (base + t < n)
    out[base + t] = temp[PAD(t)];
  if (base + t + BLOCK < n)
    out[base + t + BLOCK] = temp[PAD(t + BLOCK)];
}
