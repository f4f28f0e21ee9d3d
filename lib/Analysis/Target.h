// What LLVM's analyses and passes need to know of a device.
#pragma once

#include "Support/LLVM.h"

#include "llvm/Analysis/TargetTransformInfo.h"

namespace vkcc {

/// Here a uniform value is the same in a whole workgroup. That is known only once memory is
/// lowered.
TargetTransformInfo deviceTarget(const Function &F);

} // namespace vkcc
