// Skips any number of steps with a few of the tables' polynomials.
#pragma once

#include "../../../detail/traits.hpp"
#include "../../host_defines.h"
#include "jumps.hpp"

namespace vkcc::cuda::random {

/// On a device a table is a variable, and so a buffer. A constant would be part of the code, which
/// some drivers take seconds to compile.
template <int Words, const Jumps<Words> &Table> const Jumps<Words> &stored() {
#ifdef __CUDA_ARCH__
  static __constant__ Jumps<Words> table = Table;
  return table;
#else
  return Table;
#endif
}

/// Calls `apply` with the row of `Table` for each digit of `count` that is not zero.
template <int Words, const Jumps<Words> &Table, class Apply>
void for_each_jump(unsigned long long count, Apply apply) {
  constexpr unsigned top_digit = (1U << digit_bits) - 1;
  VKCC_DETAIL_NO_UNROLL
  for (unsigned row = 0; count != 0; count >>= digit_bits, row += top_digit)
    if (const unsigned digit = unsigned(count) & top_digit)
      apply(stored<Words, Table>().rows[row + digit - 1]);
}

} // namespace vkcc::cuda::random
