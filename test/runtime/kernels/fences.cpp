// Shows the specialization constant under which kernels leave their fences out.
#include <vkcc/abi.h>
#include <vkcc/kernel.hpp>

VKCC_KERNEL VKCC_WORKGROUP(1) void drops_fences(unsigned *out) {
  *out = __vkcc_spec_constant(VKCC_SPEC_LOOPS_CAPPED, 0);
}
