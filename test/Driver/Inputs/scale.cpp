#include "factor.hpp"

#include <vkcc/kernel.hpp>

VKCC_KERNEL void scale(int *x) {
  assert(*x != 0);
  *x *= FACTOR;
}
