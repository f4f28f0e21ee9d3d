// --check=bounds: fails before an access that leaves the buffer or variable that its pointer came
// from. A pointer that was loaded from memory or made from an integer is not checked.
//
// Requires what lowerMemory does.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void checkBounds(Program &P);

} // namespace vkcc
