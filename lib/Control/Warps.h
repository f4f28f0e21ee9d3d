// Gives CUDA's 32-lane warps to any device.
//
// A kernel that uses warps gets two entry points. The second takes subgroups for warps, or halves
// of them where they have 64 lanes. The first, which bears the kernel's name, emulates warps.
//
// In CUDA code, volatile accesses to shared memory count as a use: that is how programs rely on the
// lanes of a warp running in step. So does a loop that waits for another warp (see Spins.h), and
// the second entry point then needs a whole subgroup for each warp. A kernel whose lanes may wait
// for their own warp (see Yields.h) has no second one.
//
// Requires lowered memory and no switch. Ensures that no warp builtin is left.
#pragma once

#include "IR/Program.h"

namespace vkcc {

constexpr unsigned WarpSize = 32;

void lowerWarps(Program &P);

inline Value *maskOf(const CallInst &Operation) {
  return Operation.getArgOperand(Operation.arg_size() - 1);
}
CallInst *syncWarpBefore(Instruction &I);

/// The kernel runs in rounds, and stops at each barrier and warp operation. In a round, the lanes
/// of each warp that have stopped earliest in the kernel exchange their values through shared
/// memory, and go on. So lanes join again after a branch, as they do in a real warp. Those at
/// barriers go on once nobody else can.
///
/// If lanes may be `Split` among operations, as PairingRegions.h describes, then each set of lanes
/// that has the same kind of operation and the same mask goes first, once it is complete. Lanes
/// that yield go after all others that can, but before a set that is not complete.
void emulateWarps(Function &Kernel, bool Split);

} // namespace vkcc
