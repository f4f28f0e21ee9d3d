// Guards against faults of drivers. The guards depend on a specialization constant, so sound
// drivers fold them away.
//
//   - lavapipe 22: after a loop, a lane sees the values of the last iteration that any lane ran,
//     unless they leave the loop through a phi.
//   - lavapipe 22 folds `x + 0` and `x * 0` without regard to signed zeros, infinities and NaNs.
//   - lavapipe 22 gets the order of a sign-extended integer and a constant wrong.
//   - lavapipe 22 takes a fence for a barrier, and ends a workgroup with its first subgroup. It
//   does
//     without: the CPU's atomics are fences, and it keeps the order of other accesses.
//   - SwiftShader rounds twice when it converts an unsigned of 2^31 or more to float.
//   - NVIDIA spends a double addition on each negation. Flipping the bit is right everywhere, so
//     this has no condition.
#pragma once

#include "Support/Program.h"

namespace vkcc {

/// False, though a driver that needs the guards cannot tell, nor conclude it from another `Number`.
Value *cautiousFalse(IRBuilderBase &B, unsigned Number);

/// Adds the guards that need no loop. Requires legal integers.
void guardDrivers(Program &P);

} // namespace vkcc
