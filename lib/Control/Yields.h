// Finds the kernels in which a lane may wait at an `mbarrier` for another lane of its warp.
//
// Each test of a barrier passes its result through the builtin Yield. No driver runs the other
// lanes of a subgroup while some wait in a loop, not even NVIDIA's, so only emulated warps can run
// such a kernel. A warp whose lanes all wait together, at one barrier, holds up nobody.
//
// Requires lowered memory and no switch.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

bool mayWaitForOwnWarp(Function &Kernel);

} // namespace vkcc
