// Sums by key. The lanes that have the same key add up first, and make one atomic update.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void bucket_sums(const int *keys, const int *values, int *sums, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    if (keys[i] >= 0) {
      cg::coalesced_group same = cg::labeled_partition(cg::coalesced_threads(), keys[i]);
      int sum = cg::reduce(same, values[i], cg::plus<int>());
      if (same.thread_rank() == 0)
        atomicAdd(&sums[keys[i]], sum);
    }
}
