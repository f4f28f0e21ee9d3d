// Most launches pass distinct, aligned buffers, which a compiler cannot know but the runtime can.
// So each kernel gets a second version that takes this for granted, and keeps it if it differs.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Requires laid-out arguments.
void addApartVersions(Program &P);

/// Drops the versions that have gained nothing.
void dropSameVersions(Program &P);

} // namespace vkcc
