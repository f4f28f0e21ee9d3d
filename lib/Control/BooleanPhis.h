// Carries booleans from block to block as words, in kernels with subgroup operations or a loop of
// rounds. NVIDIA's driver crashes on many such kernels that have phis of booleans in nested loops.
//
// Requires structured control flow, and keeps it.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void widenBooleanPhis(Program &P);

} // namespace vkcc
