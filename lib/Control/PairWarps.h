// Makes warp operations pair by their masks, as in CUDA, also across the arms of a branch. This is
// for the version whose warps are subgroups.
//
// A device runs one arm after the other, so the lanes in the first must be set aside until their
// partners have caught up. Each region of PairingRegions.h becomes a loop:
//
//        entry
//          |
//       resume <--------------------+
//       /  |  \                     |
//     (the region)                  |
//          |                        |
//     are all lanes  -- no -->    meet
//     of the mask here?
//          | yes
//      operation
//
// While lanes stay together, they pay one ballot for each operation and never go round. Lanes that
// miss a partner go to `meet`, which the others reach too unless they leave the region. There, each
// set of lanes that has the same kind of operation and the same mask exchanges its values, once it
// is complete, and resumes. If no set is, the kernel would hang in CUDA; here the lanes that
// stopped earliest in the kernel go on.
//
// Where a region is idle in blocks of whole rows, a constant turns all this off for those.
//
// Requires lowered memory and no switch. Ensures that each warp operation needs only the lanes that
// are at it together.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

/// Returns whether the kernel had any such region.
bool pairWarpOperations(Function &Kernel);

} // namespace vkcc
