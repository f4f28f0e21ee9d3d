// Turns a kernel into a loop of rounds. In each, an invocation runs from where it stopped to its
// next stop or its end. Then all invocations meet, in uniform control flow.
//
//      start
//        |
//     resume <------+
//     /  |  \       |
//   (the kernel,    |
//   cut at stops)   |
//     \  |  /       |
//       meet -------+
//        |
//       exit
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

/// Gives `I` a block of its own.
BasicBlock *isolate(Instruction &I);

/// Sorts into an order in which each block follows its predecessors, back edges aside, and all of a
/// loop comes before what follows the loop.
void sortByProgress(Function &Kernel, MutableArrayRef<BasicBlock *> Blocks);

struct Rounds {
  /// An invocation stops at the end of each of `Stops`, which come from `isolate`. The caller adds
  /// code before `Start` and `Again`, sets the condition of `Again`, and calls `restoreSSA`.
  Rounds(Function &F, ArrayRef<BasicBlock *> Stops, BasicBlock *Exit);

  /// The end of the code that runs once.
  Instruction *Start;
  /// The end of the meeting. It leads to another round if its condition holds.
  BranchInst *Again;
  /// At the meeting: the round's number, from 1.
  Value *Number;
  /// At the meeting: 0 after a return, else 1 + the index in `Stops`.
  Value *Stop;
  /// Whether the invocation sits out the next round. It starts false.
  AllocaInst *Waits;
};

bool runsInRounds(const Function &F);

} // namespace vkcc
