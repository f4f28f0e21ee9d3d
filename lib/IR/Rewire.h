// Tools for passes that move edges of the control-flow graph. Such a pass first puts the phis into
// local variables, then moves edges freely, then restores SSA form.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

/// Replaces each phi by a local variable that its predecessors store to.
SmallVector<AllocaInst *> demotePhis(Function &F);

/// Passes values through local variables to those of their uses that they do not dominate.
SmallVector<AllocaInst *> demoteUndominated(Function &F);

/// Does `demoteUndominated`, and turns all local variables back into values.
void restoreSSA(Function &F);

/// The instruction before which the value of `U` must be ready.
Instruction *placeOf(const Use &U);
/// Sets `U`, and for a phi the other operands of the same predecessor too.
void setUse(Use &U, Value *New);

/// Ends the block at `B` with a tree of branches to `Targets[Index]`.
void buildDispatch(IRBuilderBase &B, Value *Index, ArrayRef<BasicBlock *> Targets);

/// Ensures that `F` has one block that leaves it, which holds nothing but phis and the return, and
/// that every block can reach it. Returns that block.
BasicBlock *unifyExits(Function &F);

} // namespace vkcc
