#include "settings.hpp"

#include <vkcc/kernel.hpp>

#include <cstdlib> // This fails under -isystem /usr/include.

VKCC_KERNEL void answer(int *out) {
  *out = from_header + INHERITED + OPTION;
#ifdef NDEBUG
  *out = -*out;
#endif
}
