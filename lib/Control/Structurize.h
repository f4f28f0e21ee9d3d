// Puts the blocks into the nested selections and loops that SPIR-V demands, without copying any.
//
// The blocks are laid out anew, along one open edge. With the edge go the blocks that lanes on it
// are heading for, and how many of the original edges to each have been gathered. A block is placed
// once all its edges have: directly if it is the only one, and else under a test of a selector.
//
//     A -> B, D          A; if (a) {
//     B -> C, D    =>      B; if (b) C;      // C is ready here, D is not
//     C -> E             }
//     D -> E             if (selector == D) D;
//                        E;
//
// So natural ifs stay as they are, and each block runs once for all lanes that reach it. A loop's
// exits are plain breaks; the selector tells them apart afterwards, if there are several.
//
// Requires reducible control flow and no switch. Ensures that a SelectionMerge or LoopMerge
// precedes every branch that needs one, and that dominators come first.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void structurize(Program &P);

} // namespace vkcc
