// Finds the loops in which a thread of a CUDA kernel may wait for another warp of its block: those
// with no barrier and no known end, whose course depends on polling memory or on trying a lock.
//
// The warps of a block make progress apart, so CUDA lets such a loop finish. It would hang where
// two warps share a subgroup, or where subgroups run one after the other. Warps.h gives those
// devices a version that takes turns.
#pragma once

#include "IR/Program.h"

namespace vkcc {

constexpr StringLiteral SpinsAttribute = "vkcc-spins";

/// Gives such kernels `SpinsAttribute`. Requires pointers.
void markSpins(Program &P);

/// A quick test that rules out most kernels.
bool mayPoll(const Function &Kernel);
/// Whether a fence makes the loop's plain loads see what others write.
bool isFenced(const Loop &L);
/// Programs also poll by adding zero, and by swapping a value for itself.
bool onlyReads(const Instruction &Access);
/// Whether each iteration takes a fresh look at the same address.
bool polls(Instruction &Access, const Loop &L, bool Fenced);

} // namespace vkcc
