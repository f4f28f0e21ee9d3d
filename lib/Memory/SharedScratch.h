// CUDA promises a block 48 KiB of shared memory, and CUB's kernels take it. Many devices have 32.
// So a CUDA kernel that may need more gets a version whose shared variables lie in scratch space.
// It is slow, and the runtime takes it only where the others do not fit.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Adds those versions, with one more parameter. Requires that the other supplied parameters are
/// there, and that the arguments are not yet lowered.
void addSharedScratchVersions(Program &P);

/// Moves their variables. Requires lowered warps, which treat shared memory in their own way.
void moveSharedToScratch(Program &P);

} // namespace vkcc
