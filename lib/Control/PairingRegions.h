// Finds where the lanes of a warp may have to meet at different warp operations.
//
// A warp operation with a mask waits for all live lanes that the mask names, wherever in the kernel
// they are. Mostly they are at the same operation. They may not be after a *split*: a branch that
// lanes take differently, where
//
//   - one side has an operation before the two sides join, whose mask may name lanes of the other
//     side, as one that comes from an `__activemask()` behind the branch does not; and
//   - the lanes on the other side can make up for it before any barrier. They can if they come to
//     an operation that is conditional too, or to one after which they return.
//
// In any other case the lanes that are missing have returned, or the kernel would hang in CUDA.
//
// A region covers the ways from a split to all operations that follow it before a barrier. It is
// closed so that it has one entry and holds whole loops; that may bring a barrier into it.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

struct PairingRegion {
  /// Every way into the region passes the end of this block, which is not part of it.
  BasicBlock *Entry = nullptr;
  SmallPtrSet<BasicBlock *, 16> Blocks;
  /// Whether its splits part only whole warps, if the block has whole rows (see WarpUniformity.h).
  bool IdleInWholeRows = false;
};

/// `Operations` and `Barriers` are blocks that hold nothing else. Requires reducible control flow.
/// The regions do not overlap.
std::vector<PairingRegion> findPairingRegions(Function &Kernel, ArrayRef<BasicBlock *> Operations,
                                              ArrayRef<BasicBlock *> Barriers);

} // namespace vkcc
