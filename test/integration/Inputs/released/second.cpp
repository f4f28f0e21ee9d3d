// Module ABI 2, which added variables.
#include <vkcc/kernel.hpp>
VKCC_DEVICE_VARIABLE int calls = 40;
VKCC_KERNEL void scale(double *x, long *steps, double by) {
  const unsigned i = vkcc::global_id(0);
  x[i] *= by;
  steps[i] += vkcc::atomic::add(&calls, 1);
}
