// The operands of probes/division.comp, and the judge of its results.
#pragma once

#include <vector>

namespace vkcc::rt {

std::vector<double> division_operands();

/// Whether each quotient is the host's. A host that flushes denormals makes that false.
bool divides_exactly(const std::vector<double> &results);

} // namespace vkcc::rt
