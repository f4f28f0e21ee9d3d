// Finds which buffers each barrier orders.
//
// A barrier that separates no conflicting accesses to buffers gets `SharedOnlyMetadata`. NVIDIA's
// driver otherwise adds a fence that waits for all loads and stores.
//
// In Vulkan a barrier makes only `Coherent` writes visible, and only to `Coherent` reads. So if a
// buffer may be written before a barrier and used after it, its accesses get `CoherentMetadata`.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void describeBarriers(Program &P);

} // namespace vkcc
