// What LLVM's analyses and passes need to know of a device.
#pragma once

#include "Support/LLVM.h"

#include "llvm/Analysis/TargetTransformInfo.h"

namespace vkcc {

/// Here a uniform value is the same in a whole workgroup. That is known only once memory is
/// lowered.
TargetTransformInfo deviceTarget(const Function &F);

using ValueSet = SmallPtrSet<const Value *, 8>;

/// Also takes `Same` to be uniform, which must outlive the result.
TargetTransformInfo deviceTargetWith(const Function &F, const ValueSet *Same);

} // namespace vkcc
