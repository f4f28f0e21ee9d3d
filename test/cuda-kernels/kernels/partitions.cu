// The parts into which a warp splits: their ranks, and the order in which they combine values.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

/// Two decimal digits for each number.
__device__ unsigned describe(const cg::coalesced_group &group) {
  return group.meta_group_rank() * 1000000 + group.meta_group_size() * 10000 +
         group.thread_rank() * 100 + group.size();
}

// launch: places; block=32; u32[256]
__global__ void places(unsigned *out) {
  const unsigned t = threadIdx.x;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group thirds = cg::labeled_partition(warp, (t + 2) % 3);
  out[t] = describe(cg::binary_partition(warp, t < 100));
  // The first tile agrees on true, the second is split, and the other two agree on false.
  out[32 + t] = describe(cg::binary_partition(cg::tiled_partition<8>(warp), t < 11));
  out[64 + t] = describe(cg::labeled_partition(warp, t < 5));
  out[96 + t] = describe(cg::labeled_partition(warp, int(t < 5)));
  out[128 + t] = describe(cg::binary_partition(thirds, t % 6 == 0));
  out[160 + t] = describe(cg::tiled_partition(thirds, 4));
  out[192 + t] = describe(cg::tiled_partition(thirds, 16));
  const cg::thread_group tile = cg::tiled_partition(warp, 4);
  out[224 + t] = sizeof(tile.size()) * 10000 + tile.thread_rank() * 100 + tile.size();
}

// launch: order; block=32; u32[32]:0:10 u32[128]
__global__ void order(const unsigned *in, unsigned *out) {
  const unsigned t = threadIdx.x, x = in[t];
  const auto skewed = [](unsigned a, unsigned b) { return 3 * a + b; };
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group part = cg::binary_partition(warp, t % 3 == 0);
  out[t] = cg::inclusive_scan(cg::tiled_partition<8>(warp), x, skewed);
  out[32 + t] = cg::exclusive_scan(part, x, skewed);
  out[64 + t] = cg::reduce(part, x, skewed);
  out[96 + t] = cg::reduce(cg::binary_partition(warp, true), x, skewed);
}

// launch: positions; grid=2,2 block=3,2; u32[24]
__global__ void positions(unsigned *out) {
  __shared__ unsigned staged[6];
  const auto grid = cg::this_grid();
  const auto block = cg::this_thread_block();
  const dim3 place = grid.thread_index(), size = grid.dim_threads();
  staged[block.thread_rank()] = size.x * 1000 + size.y * 100 + place.x * 10 + place.y;
  block.barrier_wait(block.barrier_arrive());
  out[grid.thread_rank()] = staged[5 - block.thread_rank()];
}
