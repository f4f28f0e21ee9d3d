// Carries booleans from block to block as words, in kernels with subgroup operations, a loop of
// rounds, or a boolean that goes round a nested loop. NVIDIA's driver crashes on some of those.
//
// Requires structured control flow, and keeps it.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void widenBooleanPhis(Program &P);

} // namespace vkcc
