// Replaces a switch whose cases only compute a few cheap values by choices among those values.
//
// A switch becomes a tree of branches, and a warp whose lanes differ runs its arms one by one.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void flattenSwitches(Program &P);

} // namespace vkcc
