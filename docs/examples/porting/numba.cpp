#include <vkcc/kernel.hpp>

/// Counts the values by their last two bits.
VKCC_KERNEL void histogram(const int *values, unsigned count, int *bins) {
  VKCC_SHARED int seen[4];
  const unsigned i = vkcc::global_id(0), own = vkcc::local_id(0);
  if (own < 4)
    seen[own] = 0;
  vkcc::barrier();
  if (i < count)
    vkcc::atomic::add(&seen[values[i] & 3], 1);
  vkcc::barrier();
  if (own < 4)
    vkcc::atomic::add(&bins[own], seen[own]);
}
