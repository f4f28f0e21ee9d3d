// Carries booleans from block to block as words. NVIDIA's driver crashes on some phis of booleans,
// and we know no rule for which.
//
// Requires structured control flow, and keeps it.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void widenBooleanPhis(Program &P);

} // namespace vkcc
