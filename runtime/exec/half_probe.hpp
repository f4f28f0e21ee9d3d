// The operands of probes/halves.comp, and the judge of its results.
#pragma once

#include "module/spirv.hpp"

namespace vkcc::rt {

Words half_operands();

struct HalfVerdict {
  bool exact = true; ///< conversions, sums and products
  bool fused = true;
};

HalfVerdict judge_halves(const Words &results);

} // namespace vkcc::rt
