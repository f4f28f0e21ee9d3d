// Cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__device__ int sum_in(cg::thread_group group, int *scratch, int value) {
  int rank = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < half)
      value += scratch[rank + half];
    group.sync();
  }
  return value;
}

// launch: any_group; block=64; i32[64]:0:100 i32[5]
__global__ void any_group(const int *in, int *out) {
  __shared__ int scratch[64];
  cg::thread_block block = cg::this_thread_block();
  int whole = sum_in(block, scratch, in[block.thread_rank()]);
  cg::thread_group tile = cg::tiled_partition(block, 16);
  int part = sum_in(tile, scratch + block.thread_rank() / 16 * 16, in[block.thread_rank()]);
  if (tile.thread_rank() == 0)
    out[block.thread_rank() / 16] = part;
  if (block.thread_rank() == 0)
    out[4] = whole;
}

// launch: tiles; block=16,3; i32[48]:0:100 i32[288]
__global__ void tiles(const int *in, int *out) {
  auto block = cg::this_thread_block();
  auto tile = cg::tiled_partition<8>(block);
  int t = block.thread_rank(), x = in[t];
  out[t] = cg::reduce(tile, x, cg::plus<int>()) + 1000 * cg::reduce(tile, x, cg::greater<int>());
  out[48 + t] = tile.shfl(x, 3) + 100 * tile.shfl_up(x, 2) + 10000 * tile.shfl_down(x, 5);
  out[96 + t] = tile.ballot(x > 50) + 256 * tile.any(x > 90) + 512 * tile.all(x > 10);
  out[144 + t] = cg::inclusive_scan(tile, x) + 1000 * cg::exclusive_scan(tile, x);
  out[192 + t] = tile.meta_group_rank() + 10 * tile.meta_group_size() + 100 * tile.thread_rank();
  out[240 + t] = tile.match_any(x % 3);
}

// launch: coalesced; block=40; i32[40]:0:100 i32[120]
__global__ void coalesced(const int *in, int *out) {
  int t = threadIdx.x, x = in[t];
  if (x % 3 != 0) {
    cg::coalesced_group active = cg::coalesced_threads();
    out[t] = active.thread_rank() + 100 * active.size() + 10000 * active.shfl(x, 0);
    out[40 + t] = cg::reduce(active, x, cg::plus<int>()) + 10000 * cg::inclusive_scan(active, x);
    out[80 + t] = active.ballot(x > 50);
  }
}

// launch: partitions; block=32; i32[32]:0:100 i32[64]
__global__ void partitions(const int *in, int *out) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int x = in[threadIdx.x];
  out[threadIdx.x] = cg::reduce(cg::labeled_partition(warp, x % 4), x, cg::plus<int>());
  out[32 + threadIdx.x] = cg::binary_partition(warp, x > 30).thread_rank();
}

// launch: staged_copy; grid=2 block=10; f32[50]:0:1 f32[20]
__global__ void staged_copy(const float *in, float *out) {
  __shared__ float staged[25];
  auto block = cg::this_thread_block();
  cg::memcpy_async(block, staged, in + 25 * block.group_index().x, sizeof staged);
  cg::wait(block);
  out[cg::this_grid().thread_rank()] = staged[threadIdx.x] + staged[24 - threadIdx.x];
}
