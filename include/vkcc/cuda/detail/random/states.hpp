// The generators' states. Programs copy them to files and read their fields, so the layout and the
// names are cuRAND's.
#pragma once
// NOLINTBEGIN(*-naming)

#include "../../vector_types.h"

struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};

struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};

struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE; ///< which word of `output` comes next
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};

namespace vkcc::cuda::random {

using Xorwow = curandStateXORWOW;
using Mrg = curandStateMRG32k3a;
using Philox = curandStatePhilox4_32_10;

} // namespace vkcc::cuda::random
// NOLINTEND(*-naming)
