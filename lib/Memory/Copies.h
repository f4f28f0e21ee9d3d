// Rewrites memcpy, memmove and memset as loads and stores: words where both sides are aligned, else
// smaller pieces; in a row if they are few, else in a loop.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void expandCopies(Program &P);

} // namespace vkcc
