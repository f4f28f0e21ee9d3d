#include <vkcc/device_algorithms.hpp>
#include <vkcc/workers.hpp>

VKCC_EXPORT_REDUCE(reduce, unsigned);
VKCC_EXPORT_SCAN(scan, unsigned);
VKCC_EXPORT_SORT(sort, unsigned);
VKCC_EXPORT_SORT(sort_pairs, unsigned, unsigned);

VKCC_KERNEL void plain(float *a, const float *b, const float *c, float scale, unsigned n) {
  const unsigned i = vkcc::global_id(0);
  if (i < n)
    a[i] = b[i] + scale * c[i];
}

VKCC_KERNEL void mapped(float *a, const float *b, const float *c, float scale, unsigned n) {
  for (const auto i : vkcc::makeIdxMap(vkcc::worker::threadsInGrid, vkcc::IdxRange{n}))
    a[i] = b[i] + scale * c[i];
}

struct Functor {
  void operator()(vkcc::kernel_context<> &context, float *a, const float *b, const float *c,
                  float scale, unsigned n) const {
    const unsigned i = context.block_idx_x() * context.block_dim_x() + context.thread_idx_x();
    if (i < n)
      a[i] = b[i] + scale * c[i];
  }
};
VKCC_EXPORT(Functor);
