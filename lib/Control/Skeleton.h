// The part of a kernel that decides which barriers its invocations come to.
//
// An invocation *departs* where it takes a branch after which it can reach no barrier. If all who
// have not departed take the same way from barrier to barrier, the kernel has a skeleton: its
// barriers, the branches that lead to them, and what those are computed from.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

struct Departure {
  BranchInst *Branch;
  unsigned Leaving; ///< the index of a successor
};

struct Skeleton {
  /// The blocks from which a barrier can be reached.
  SmallPtrSet<const BasicBlock *, 32> Ahead;
  /// Those that hold a barrier, or any of the instructions below.
  SmallSetVector<BasicBlock *, 16> Blocks;
  SmallPtrSet<const BasicBlock *, 16> InLoops; ///< of those
  /// Its conditional branches, and the phis and arithmetic that they need.
  SmallPtrSet<const Instruction *, 32> Computed;
  /// What they need besides, such as loads. It is right only for an invocation that has not
  /// departed.
  SmallPtrSet<const Instruction *, 32> Received;
  /// Those that are not among the branches above, since some may depart there without the others.
  SmallVector<Departure> Departures;
};

/// Requires lowered memory, no switch, and each of `Barriers` in a block of its own. It splits some
/// edges, and changes nothing else.
std::optional<Skeleton> findSkeleton(Function &F, ArrayRef<BasicBlock *> Barriers);

} // namespace vkcc
