#include <vkcc/kernel.hpp>

VKCC_KERNEL void saxpy(float a, const float *x, float *y, unsigned n) {
  const unsigned i = vkcc::global_id(0);
  if (i < n)
    y[i] += a * x[i];
}
