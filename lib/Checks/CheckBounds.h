// --check=bounds: fails before an access that leaves its buffer, its variable or its member array.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Checks the indices of arrays that are members of structs. Requires offsets as clang wrote them.
void checkMembers(Program &P);

/// Gives a kernel that may follow a loaded pointer the runtime's list of live buffers.
void askForBuffers(Program &P);

/// Checks each access against the argument or variable that its pointer came from. Any other
/// pointer must stay inside one live buffer. Requires what lowerMemory does.
void checkBounds(Program &P);

} // namespace vkcc
