// Tiles of several warps, which go different ways. The kernel checks itself.
// RUN: vkcc-nvcc --vkcc-verify-each %s -o %t && %t
// RUN: %if lavapipe22 %{ %lavapipe22 %t %}
#include "Inputs/show.h"

#include <cassert>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void tiles() {
  __shared__ cg::block_tile_memory<256> memory;
  __shared__ unsigned passed[256];
  const cg::thread_block block = cg::this_thread_block(memory);
  const auto half = cg::tiled_partition<128>(block);
  const auto quarter = cg::tiled_partition<64>(half);
  const unsigned i = threadIdx.x, rank = half.thread_rank();
  assert(half.meta_group_rank() == i / 128 && quarter.meta_group_rank() == i / 64 % 2);

  // Each quarter passes its values round as often as its number says, while the others wait.
  passed[i] = i;
  for (unsigned round = 0; round < i / 64; ++round) {
    quarter.sync();
    const unsigned next = passed[i / 64 * 64 + (i + 33) % 64];
    quarter.sync();
    passed[i] = next;
  }
  if (half.meta_group_rank() == 1) {
    assert(cg::reduce(half, rank, cg::plus<unsigned>()) == 127 * 64);
    assert(cg::inclusive_scan(half, rank) == rank * (rank + 1) / 2);
    assert(cg::exclusive_scan(half, 2U) == 2 * rank);
    assert(half.shfl(double(i), 70) == 198 && half.any(rank == 99) && !half.all(rank != 99));
  }
  block.sync();
  const unsigned other = 255 - i;
  assert(passed[other] == other / 64 * 64 + (other + other / 64 * 33) % 64);
}

int main() {
  tiles<<<2, 256>>>();
  OK(cudaDeviceSynchronize());
}
