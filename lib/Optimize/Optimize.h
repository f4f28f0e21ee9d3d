// LLVM's passes, as we use them.
//
// The driver optimises again, and does best with loops and branches as people write them. So loops
// are not rotated or unswitched and jumps are not threaded, and no C library is assumed.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void optimize(Program &P);

/// For code whose floating-point operations are lowered, and must stay as they are.
void cleanUp(Program &P);

/// Replaces switches by trees of branches.
void lowerSwitches(Program &P);

/// Drops repeated and unused values, and leaves the blocks alone.
void simplifyValues(Program &P);

} // namespace vkcc
