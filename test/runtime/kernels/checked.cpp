#include <vkcc/kernel.hpp>

VKCC_KERNEL void shift(const int *from, int *to, int by) {
  const int i = static_cast<int>(vkcc::global_id(0));
  to[i] = from[i + by];
}
