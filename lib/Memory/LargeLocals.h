// Moves a kernel's largest local variables to scratch space, if together they are more than
// NVIDIA's driver accepts.
//
// A workgroup's copies of a variable are interleaved, so that lanes which take the same element
// touch neighbouring words. A variable whose address goes elsewhere stays in one piece.
//
// Requires that the optimiser has removed those that it can, and that copies are expanded.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void moveLargeLocals(Program &P);

} // namespace vkcc
