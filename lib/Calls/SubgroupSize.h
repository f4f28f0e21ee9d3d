// Finds the kernels that work the same with any size of subgroup, so that a driver may choose one.
//
// Those are the kernels that involve subgroups only inside the library's workgroup collectives,
// which have the mark AnySubgroupSize.
//
// Requires that all calls are direct, and that none is inlined yet. Ensures that no mark is left.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void describeSubgroupSize(Program &P);

} // namespace vkcc
