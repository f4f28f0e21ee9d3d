// Derives the positions in the grid from what Vulkan gives: a flat workgroup, and a dispatch that
// may be one of several. Refuses a constant axis other than 0, 1 and 2.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void lowerGrid(Program &P);

Value *globalId(Program &P, IRBuilderBase &B, unsigned Axis);

} // namespace vkcc
