// Layer normalisation with a warp for each row, by cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void layer_norm(float *__restrict__ out, const float *__restrict__ in,
                           const float *__restrict__ weight, const float *__restrict__ bias,
                           int rows, int columns) {
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
  int row = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
  if (row >= rows)
    return;
  const float *x = in + row * columns;

  float sum = 0.0f;
  for (int i = warp.thread_rank(); i < columns; i += warp.size())
    sum += x[i];
  float mean = cg::reduce(warp, sum, cg::plus<float>()) / columns;

  sum = 0.0f;
  for (int i = warp.thread_rank(); i < columns; i += warp.size())
    sum += (x[i] - mean) * (x[i] - mean);
  float scale = rsqrtf(cg::reduce(warp, sum, cg::plus<float>()) / columns + 1e-5f);

  for (int i = warp.thread_rank(); i < columns; i += warp.size())
    out[row * columns + i] = (x[i] - mean) * scale * weight[i] + bias[i];
}
