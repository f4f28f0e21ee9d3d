// Module ABI 1, in kernels that have further versions, a fence, a loop and a report.
#include <cassert>
__global__ void total(const double *in, float *sum, int n) {
  assert(n >= 0);
  float own = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    own += float(in[i]);
  __threadfence();
  atomicAdd(sum, own + __shfl_xor_sync(3, own, 1));
}
