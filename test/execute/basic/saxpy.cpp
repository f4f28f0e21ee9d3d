// The smallest kernels.
#include "../execute.hpp"

VKCC_KERNEL void iota(u32 *out) { out[vkcc::global_id(0)] = vkcc::global_id(0); }
TEST(iota) { LAUNCH(iota, 3, 32)(zeros<u32>(96)); }

VKCC_KERNEL void saxpy(float a, const float *x, float *y, u32 n) {
  const u32 i = vkcc::global_id(0);
  if (i < n)
    y[i] += a * x[i];
}
TEST(saxpy) {
  float *x = zeros<float>(128), *y = zeros<float>(128);
  for (int i = 0; i < 128; ++i) {
    x[i] = i - 30;
    y[i] = i * i;
  }
  LAUNCH(saxpy, 2, 64)(2.5F, x, y, 100);
}

VKCC_KERNEL void running_sums(const u32 *in, u32 *out) {
  u32 sum = 0;
  for (u32 k = 0; k <= vkcc::global_id(0); ++k)
    sum += in[k];
  out[vkcc::global_id(0)] = sum;
}
TEST(running_sums) { LAUNCH(running_sums, 1, 50)(noise<u32>(50), zeros<u32>(50)); }
