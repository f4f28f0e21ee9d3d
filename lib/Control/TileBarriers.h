// Barriers for tiles of several warps, which Vulkan does not have.
//
// In a kernel with one, every barrier becomes a loop of whole-workgroup barriers. In each turn,
// each warp says at which size of tile it waits. It goes on unless a warp of its own tile still
// waits for a smaller one, and so has yet to come. A plain barrier is that of the largest tile.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Requires that calls are inlined. Ensures that no TileBarrier is left.
void lowerTileBarriers(Program &P);

} // namespace vkcc
