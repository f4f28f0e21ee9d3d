// The kernels NAME_float and NAME_double, for each entry of functions.def.
#include "standard.hpp"

#include <vkcc/kernel.hpp>

using accuracy::Arguments, accuracy::Results;

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define KERNEL(name, T)                                                                            \
  VKCC_KERNEL void name##_##T(const Arguments<T> *in, Results<T> *out, unsigned count) {           \
    if (const unsigned i = vkcc::global_id(0); i < count)                                          \
      out[i] = accuracy::standard::call_##name(in[i]);                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define KERNELS(name, ...) KERNEL(name, float) KERNEL(name, double)

#define APPROXIMATE KERNELS
#define COMPLEX KERNELS
#define EXACT KERNELS
#define INSTRUCTION KERNELS
#include "functions.def"
