#include "gain.hpp"

#include <vkcc/block.hpp>

/// Sums the values of each block, times a constant.
struct BlockSums : vkcc::kernel {
  using block_size = vkcc::block_size<4>;
  using shared_memory = vkcc::block_reduce<int>::storage_t;
  using constants = vkcc::cmem<Gain>;
  using context = vkcc::kernel_context<shared_memory, constants>;

  void operator()(context &ctx, vkcc::view<const int> values, int *sums) const {
    const int own = values.at(ctx.block_idx_x() * ctx.block_dim_x() + ctx.thread_idx_x());
    const int sum = vkcc::block_reduce<int>(ctx, ctx.smem()).sum(own);
    if (ctx.thread_idx_x() == 0)
      sums[ctx.block_idx_x()] = sum * ctx.cmem<Gain>();
  }
};
VKCC_EXPORT(BlockSums);
