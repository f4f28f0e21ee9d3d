// Gives every cycle one entry.
//
// A cycle with several entries gets a new header, which dispatches on a selector. The edges into
// the cycle go through it, and so do the back edges of the cycle and of the irreducible cycles
// inside it. Natural loops inside stay as they are, and no block is copied.
//
// LLVM's fix-irreducible is not used, because it miscompiles phis; see llvm-patches.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void makeReducible(Program &P);
void makeFunctionReducible(Function &F);

} // namespace vkcc
