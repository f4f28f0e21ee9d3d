// Functors, variables and specialization constants.
#include "types.hpp"

using namespace vkcc;

struct Calibrate : kernel {
  using block_size = vkcc::block_size<4, 2>;
  struct shared_memory {
    float values[8];
  };
  using constants = cmem<tags::Gains, tags::Offsets, tags::Unread>;
  using context = kernel_context<shared_memory, constants>;

  void operator()(context &ctx, view<float> data) const {
    const int own = ctx.thread_idx_y() * ctx.block_dim_x() + ctx.thread_idx_x();
    const Calibration &gains = ctx.cmem<tags::Gains>();
    float &element = data.at(ctx.block_idx_x() * 8 + own);
    ctx.smem().values[own] = element * gains.gain + gains.table[own];
    barrier(ctx);
    element = ctx.smem().values[7 - own] + ctx.cmem().get<tags::Offsets>()[own % 3].high;
  }
};
VKCC_EXPORT(Calibrate);

template <int Base> struct Positions {
  void operator()(auto &ctx, int *out) {
    const tpos &pos = ctx.pos();
    const int all[] = {pos.thread_idx_x(), pos.thread_idx_y(), pos.thread_idx_z(),
                       pos.block_dim_x(),  pos.block_dim_y(),  pos.block_dim_z(),
                       pos.block_idx_x(),  pos.block_idx_y(),  pos.block_idx_z(),
                       pos.grid_dim_x(),   pos.grid_dim_y(),   pos.grid_dim_z()};
    for (int i = 0; i < 12; ++i)
      atomic::max(out + i, Base + all[i]);
  }
};
VKCC_EXPORT(Positions<100>);

VKCC_DEVICE_VARIABLE int counter = 40;
VKCC_DEVICE_VARIABLE double totals[3] = {0.5};
VKCC_CONSTANT int step = 1;

VKCC_KERNEL void count() {
  counter += step;
  totals[counter % 3] += counter;
}

VKCC_SPEC_CONSTANT(int, repeats, 2);
VKCC_SPEC_CONSTANT(double, factor, 1.5);
VKCC_SPEC_CONSTANT(bool, negate, false);

VKCC_KERNEL void power(double *x) {
  for (int i = 0; i < repeats; ++i)
    *x *= negate ? -factor : factor;
}
