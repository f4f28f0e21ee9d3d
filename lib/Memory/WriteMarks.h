// Lets the runtime tell which numbers of a narrowed buffer a kernel wrote.
//
// The runtime keeps the 64 bits of a number that 32 cannot hold, and gives them back if no kernel
// wrote it. It cannot see that from the 32 bits, since a kernel may write the very value that the
// old number was rounded to. So the buffer gets a twin, at a distance that the launch passes, and
// each store sets the same bytes there. A distance of 0 says that the buffer needs no twin.
//
// Requires lowered arguments. Ensures that no `Rounded` builtin is left.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void markWrites(Program &P);

} // namespace vkcc
