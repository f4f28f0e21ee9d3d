#include "settings.hpp"

#include <vkcc/kernel.hpp>

VKCC_KERNEL void answer(int *out) {
  *out = from_header + INHERITED + OPTION;
#ifdef NDEBUG
  *out = -*out;
#endif
}
