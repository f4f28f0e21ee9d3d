#include <vkcc/abi.h>
#include <vkcc/kernel.hpp>

VKCC_KERNEL VKCC_WORKGROUP(1) void constants(unsigned *out) {
  out[0] = __vkcc_spec_constant(VKCC_SPEC_SOFT_FMA32, 1);
  out[1] = __vkcc_spec_constant(VKCC_SPEC_SOFT_ROUNDING, 1);
  out[2] = __vkcc_spec_constant(VKCC_SPEC_PRECISE_EXP2, 0);
  out[3] = __vkcc_spec_constant(VKCC_SPEC_FIRST_USER, 7);
}
