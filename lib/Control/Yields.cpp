#include "Control/Yields.h"

#include "Analysis/Uniformity.h"
#include "IR/Builtins.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Transforms/Utils/Local.h"

namespace vkcc {
namespace {

bool has(const BasicBlock *Block, Builtin Which) {
  return any_of(*Block, [&](const Instruction &I) { return builtinOf(&I) == Which; });
}

bool testsSeveralBarriers(const CallInst &Yield, const Uniformity &Lanes) {
  const Value *State = Yield.getArgOperand(1);
  // It may be a part of a larger element.
  while (isa<CastInst, BinaryOperator>(State))
    State = cast<User>(State)->getOperand(0);
  return builtinOf(State) != Builtin::AtomicLoad ||
         any_of(cast<CallInst>(State)->args(),
                [&](const Use &Each) { return Lanes.isDivergent(Each); });
}

using BlockSet = df_iterator_default_set<const BasicBlock *>;

/// Whether the lanes on one side of `Branch` may wait before they join those on the other, which
/// may still arrive. They also join at each of `Barriers`.
bool partsWaiters(const BranchInst &Branch, const PostDominatorTree &PostDominators,
                  const BlockSet &Barriers, const BlockSet &BeforeArrival) {
  return any_of(seq(2U), [&](unsigned Side) {
    BlockSet Ends = Barriers;
    Ends.insert(PostDominators[Branch.getParent()]->getIDom()->getBlock());
    const BasicBlock *Own = Branch.getSuccessor(Side);
    return BeforeArrival.contains(Branch.getSuccessor(1 - Side)) &&
           any_of(depth_first_ext(Own, Ends),
                  [](const BasicBlock *Block) { return has(Block, Builtin::Yield); });
  });
}

} // namespace

bool mayWaitForOwnWarp(Function &Kernel) {
  // libcu++ has a second way to wait, for a barrier that is not in shared memory.
  removeUnreachableBlocks(Kernel);
  for (BasicBlock &Block : Kernel)
    SimplifyInstructionsInBlock(&Block);
  const Uniformity Lanes(Kernel);
  const PostDominatorTree PostDominators(Kernel);
  BlockSet Barriers;
  BlockSet BeforeArrival;
  for (const BasicBlock &Block : Kernel) {
    if (has(&Block, Builtin::Barrier) && !has(&Block, Builtin::Yield))
      Barriers.insert(&Block);
    if (has(&Block, Builtin::Update))
      for ([[maybe_unused]] const BasicBlock *Each : inverse_depth_first_ext(&Block, BeforeArrival))
        ;
  }
  return any_of(instructions(Kernel), [&](const Instruction &I) {
    if (builtinOf(&I) == Builtin::Yield)
      return testsSeveralBarriers(cast<CallInst>(I), Lanes);
    const auto *Branch = dyn_cast<BranchInst>(&I);
    return Branch && Lanes.branchesApart(*I.getParent()) &&
           partsWaiters(*Branch, PostDominators, Barriers, BeforeArrival);
  });
}

} // namespace vkcc
