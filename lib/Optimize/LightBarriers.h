// Marks the barriers that need order only shared memory, because no access to a buffer before them
// can conflict with one after. NVIDIA's driver follows each other barrier with a costly fence.
#pragma once

#include "Support/Program.h"

namespace vkcc {

/// Requires what lowerMemory does.
void lightenBarriers(Program &P);

} // namespace vkcc
