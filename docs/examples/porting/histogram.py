import numpy as np
import vkcc

kernels = vkcc.compile("""
VKCC_KERNEL void histogram(const int *values, unsigned count, int *bins) {
  if (const unsigned i = vkcc::global_id(0); i < count)
    vkcc::atomic::add(&bins[values[i] & 3], 1);
}""")

values = np.array([3, 1, 4, 1, 5, 9, 2, 6], np.int32)
bins = np.zeros(4, np.int32)
kernels.histogram[2, 4](values, values.size, bins)
print(bins)
