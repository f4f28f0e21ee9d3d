// A repair for lavapipe 26, which runs the rest of a loop after its last lane has left, and short
// branches that no lane takes. It masks their loads only if the address may differ between lanes,
// so a walk along a list would load from the null pointer at its end.
#pragma once

#include "module/spirv.hpp"

namespace vkcc::rt {

/// Makes every buffer address in the result of `cut_kernel` seem to differ between lanes: every
/// second lane clears its top bit, which no address on a CPU has.
Words with_masked_loads(const Words &words);

} // namespace vkcc::rt
