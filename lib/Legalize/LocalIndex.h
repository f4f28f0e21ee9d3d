// An invocation's flat position in its workgroup.
//
// Kernels take subgroups to hold consecutive positions. Vulkan promises that only of a position
// that is computed from the lanes of full subgroups, so the host chooses among three ways with
// VKCC_SPEC_LOCAL_INDEX, and the driver folds the others away.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Replaces the builtin LocalIndex by what Vulkan has.
void lowerLocalIndex(Program &P);

} // namespace vkcc
