// Guards against two faults of lavapipe 22. They depend on a specialization constant, so other
// drivers fold them away.
//
//   - After a loop, a lane sees the values of the last iteration that any lane ran, unless they
//     leave the loop through a phi.
//   - `x + 0` and `x * 0` are folded without regard to signed zeros, infinities and NaNs.
#pragma once

#include "Support/Program.h"

namespace vkcc {

/// False, though a driver that needs the guards cannot tell, nor conclude it from another `Number`.
Value *cautiousFalse(IRBuilderBase &B, unsigned Number);

/// Keeps such a driver from seeing the zeros in floating-point arithmetic.
void hideZeros(Program &P);

} // namespace vkcc
