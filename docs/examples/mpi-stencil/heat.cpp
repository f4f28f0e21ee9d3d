#include <vkcc/kernel.hpp>

/// One step of the heat equation on `rows` rows, which have one more row above and one below.
VKCC_KERNEL void diffuse(const float *in, float *out, unsigned width, unsigned rows) {
  const unsigned x = vkcc::global_id(0);
  const unsigned y = vkcc::global_id(1);
  if (x == 0 || x >= width - 1 || y >= rows)
    return;
  const unsigned i = (y + 1) * width + x;
  out[i] = (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]) / 4;
}
