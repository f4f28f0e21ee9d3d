// Merges the loads or stores of a block that fill an aligned 4, 8 or 16 bytes of a buffer. The
// driver does this itself for shared memory, but not through addresses.
//
// Requires scalar accesses. Those that it makes are of a word, or of a vector of words.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void vectorizeAccesses(Program &P);

} // namespace vkcc
