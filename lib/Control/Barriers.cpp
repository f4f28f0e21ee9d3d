#include "Control/Barriers.h"

#include "Analysis/Uniformity.h"
#include "Control/Rounds.h"
#include "IR/Access.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CycleInfo.h"

namespace vkcc {
namespace {

/// The barriers that some invocations may miss, each in a block of its own, dominators first.
SmallVector<BasicBlock *> divergentBarriers(Function &F) {
  const Uniformity Divergence(F);
  PostDominatorTree PostDominators(F);

  // A block depends on a branch if it lies on the way from a successor to the branch's join.
  SmallPtrSet<const BasicBlock *, 32> Partial;
  for (BasicBlock &Block : F) {
    if (Block.getSingleSuccessor() || !Divergence.branchesApart(Block))
      continue;
    for (SmallVector<BasicBlock *> Pending{&Block}; !Pending.empty();) {
      BasicBlock *Branching = Pending.pop_back_val();
      for (BasicBlock *Successor : successors(Branching))
        for (DomTreeNode *Node = PostDominators[Successor];
             Node != PostDominators[Branching]->getIDom(); Node = Node->getIDom())
          if (Partial.insert(Node->getBlock()).second)
            Pending.push_back(Node->getBlock());
    }
  }
  SmallVector<BasicBlock *> Found;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    if (builtinOf(&Block->front()) == Builtin::Barrier && Partial.contains(Block))
      Found.push_back(Block);
  return Found;
}

bool formChain(ArrayRef<BasicBlock *> Barriers, const BasicBlock *Exit,
               const DominatorTree &Dominators, const CycleInfo &Cycles) {
  for (const auto [Index, Barrier] : enumerate(Barriers))
    if (Cycles.getCycle(Barrier) ||
        (Index != 0 && !Dominators.dominates(Barriers[Index - 1], Barrier)) ||
        any_of(depth_first(Barrier), [&](const BasicBlock *Later) {
          return Later != Exit && !Dominators.dominates(Barrier, Later);
        }))
      return false;
  return true;
}

void leadReturnsThrough(Function &F, ArrayRef<BasicBlock *> Barriers, BasicBlock *Exit,
                        const DominatorTree &Dominators) {
  // Each return goes to the first barrier that it misses, and from each barrier on to the next.
  for (BasicBlock *Returning : SmallSetVector<BasicBlock *, 8>(from_range, predecessors(Exit)))
    if (const auto *Missed =
            find_if(Barriers,
                    [&](BasicBlock *Barrier) { return !Dominators.dominates(Barrier, Returning); });
        Missed != Barriers.end())
      Returning->getTerminator()->replaceSuccessorWith(Exit, *Missed);

  IRBuilder<> B(F.getContext());
  for (const auto [Index, Barrier] : enumerate(Barriers)) {
    const BasicBlock *Regular = Dominators[Barrier]->getIDom()->getBlock();
    B.SetInsertPoint(Barrier->begin());
    PHINode *Alive = B.CreatePHI(B.getInt1Ty(), 2, "alive");
    for (BasicBlock *From : predecessors(Barrier))
      Alive->addIncoming(B.getInt1(From == Regular), From);
    BasicBlock *Next = Index + 1 == Barriers.size() ? Exit : Barriers[Index + 1];
    ReplaceInstWithInst(Barrier->getTerminator(),
                        BranchInst::Create(Barrier->getSingleSuccessor(), Next, Alive));
  }
}

void runInRounds(Function &F, ArrayRef<BasicBlock *> Barriers, BasicBlock *Exit) {
  for (BasicBlock *Barrier : Barriers)
    Barrier->front().eraseFromParent();
  Rounds Loop(F, Barriers, Exit);
  IRBuilder<> B(Loop.Start);
  Type *Word = B.getInt32Ty();
  // Whoever waits in a round writes its number to one of two words, taking turns, so that a word is
  // not written again until all have read it.
  GlobalVariable *Waiting =
      createVariable(*F.getParent(), ArrayType::get(Word, 2), Space::Shared, "waiting");
  const auto Announce = [&](Value *Index, Value *Round) {
    Access{.Variable = Waiting, .Index = Index}.call(B, Builtin::AtomicStore, B.getVoidTy(),
                                                     {Round});
  };
  Announce(B.getInt32(0), B.getInt32(0));
  Announce(B.getInt32(1), B.getInt32(0));
  callBuiltin(B, Builtin::Barrier, B.getVoidTy());

  B.SetInsertPoint(Loop.Again);
  Value *Turn = B.CreateAnd(Loop.Number, 1);
  buildIf(B, B.CreateIsNotNull(Loop.Stop), [&] { Announce(Turn, Loop.Number); });
  callBuiltin(B, Builtin::Barrier, B.getVoidTy());
  Loop.Again->setCondition(B.CreateICmpEQ(
      Access{.Variable = Waiting, .Index = Turn}.call(B, Builtin::AtomicLoad, Word), Loop.Number));
}

} // namespace

void unifyBarriers(Program &P) {
  for (Function *Kernel : P.kernels()) {
    if (runsInRounds(*Kernel))
      continue;
    BasicBlock *Exit = unifyExits(*Kernel);
    SmallVector<BasicBlock *> All;
    for (CallInst *Barrier : collectBackwards<CallInst>(*Kernel)) {
      if (builtinOf(Barrier) != Builtin::Barrier)
        continue;
      All.push_back(isolate(*Barrier));
    }
    if (All.empty())
      continue;
    const bool Entangled = Kernel->hasFnAttribute(BarriersInRoundsAttribute);
    const SmallVector<BasicBlock *> Divergent = divergentBarriers(*Kernel);
    if (Divergent.empty() && !Entangled)
      continue;
    const DominatorTree Dominators(*Kernel);
    CycleInfo Cycles;
    Cycles.compute(*Kernel);
    if (!Entangled && formChain(Divergent, Exit, Dominators, Cycles))
      leadReturnsThrough(*Kernel, Divergent, Exit, Dominators);
    else
      runInRounds(*Kernel, All, Exit);
    restoreSSA(*Kernel);
  }
}

} // namespace vkcc
