// Reductions and local accessors.
#include "types.hpp"

#include <vkcc/group.hpp>

using namespace vkcc;

VKCC_KERNEL void statistics(view<const int> in, reduction<int> sum, reduction<float, maximum<>> top,
                            reduction<double> mean, reduction<long, bit_xor<>> parity,
                            reduction<unsigned, multiplies<>> product, reduction<unsigned> bins) {
  auto own = sum.reducer();
  reducer highest(top);
  const auto item = this_nd_item();
  for (auto i = item.get_global_id(0); i < in.size(); i += item.get_global_range(0)) {
    own += in[i];
    highest.combine(static_cast<float>(in[i]));
    mean += in[i] / 1024.0;
    parity ^= in[i] * (1L << 30);
    product *= static_cast<unsigned>(in[i]) | 1;
    ++bins[in[i] & 3];
  }
}

VKCC_KERNEL void masks(reduction<unsigned char, bit_or<>> any, reduction<int, bit_and<>> all,
                       reduction<Interval, Hull> hull) {
  const int i = static_cast<int>(global_id(0));
  any |= static_cast<unsigned char>(1 << i % 5);
  all.reducer() &= all.identity() << i % 7;
  if (i % 3 == 1)
    hull.reducer().combine({i, i, 1});
}

/// Transposes a matrix, through accessors of three kinds.
VKCC_KERNEL void transpose(const float *in, double *out, local_accessor<char> marks,
                           local_accessor<double, 2> tile, local_accessor<int, 3> cube) {
  const id<2> at = this_nd_item<2>().get_local_id();
  const auto flat = this_nd_item<2>().get_local_linear_id();
  marks[flat] = 1;
  dynamic_shared<int>()[flat] = 1000;
  tile[at] = in[flat];
  cube[1][at[0]][at[1]] = static_cast<int>(cube.size());
  barrier();
  const auto rows = tile.get_range()[0], other = marks.size() - 1 - flat;
  out[flat] = tile[flat % rows][flat / rows] + marks[other] + dynamic_shared<int>()[other] +
              cube[id(1, 0, 0)];
}

/// Has a version for distinct, aligned buffers, which loads all four before it stores.
VKCC_KERNEL void add_one(const int *in, int *out) {
  for (int i = 0; i < 4; ++i)
    out[i] = in[i] + 1;
}
