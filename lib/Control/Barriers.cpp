#include "Control/Barriers.h"

#include "Analysis/Uniformity.h"
#include "Control/Followers.h"
#include "Control/Rounds.h"
#include "IR/Access.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CycleInfo.h"

namespace vkcc {
namespace {

bool holdsBarrier(const BasicBlock &Block) { return builtinOf(&Block.front()) == Builtin::Barrier; }

/// The barriers that some invocations may miss, each in a block of its own, dominators first.
SmallVector<BasicBlock *> divergentBarriers(Function &F, const CycleInfo &Cycles) {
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
  // If some go round a loop without the others, they miss its barriers in that iteration.
  const auto IsInPartialLoop = [&](const BasicBlock *Block) {
    const Cycle *Around = Cycles.getCycle(Block);
    while (Around && !Partial.contains(Around->getHeader()))
      Around = Around->getParentCycle();
    return Around != nullptr;
  };
  SmallVector<BasicBlock *> Found;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    if (holdsBarrier(*Block) && (Partial.contains(Block) || IsInPartialLoop(Block)))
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

/// Where an invocation that has returned goes from each of these blocks, which return or hold a
/// barrier. Each leads to a barrier's block, or to the exit.
using Detours = MapVector<BasicBlock *, BasicBlock *>;

/// Each return goes to the first barrier that it misses, and from each barrier on to the next.
Detours alongChain(ArrayRef<BasicBlock *> Barriers, BasicBlock *Exit,
                   const DominatorTree &Dominators) {
  Detours Found;
  for (BasicBlock *Returning : predecessors(Exit))
    if (const auto *Missed =
            find_if(Barriers,
                    [&](BasicBlock *Barrier) { return !Dominators.dominates(Barrier, Returning); });
        Missed != Barriers.end())
      Found[Returning] = *Missed;
  for (const auto [Index, Barrier] : enumerate(Barriers))
    Found[Barrier] = Index + 1 == Barriers.size() ? Exit : Barriers[Index + 1];
  return Found;
}

void leadReturnsThrough(const Detours &Ways, BasicBlock *Exit) {
  // An invocation is alive at a barrier if it came by the ordinary way.
  IRBuilder<> B(Exit->getContext());
  DenseMap<BasicBlock *, PHINode *> Alive;
  for (BasicBlock *Block : make_first_range(Ways))
    if (holdsBarrier(*Block)) {
      B.SetInsertPoint(Block->begin());
      PHINode *Flag = Alive[Block] = B.CreatePHI(B.getInt1Ty(), 2, "alive");
      Flag->addIncoming(B.getTrue(), Block->getSinglePredecessor());
    }
  for (const auto &[From, To] : Ways) {
    if (PHINode *Flag = Alive.lookup(From))
      ReplaceInstWithInst(From->getTerminator(),
                          BranchInst::Create(From->getSingleSuccessor(), To, Flag));
    else
      From->getTerminator()->replaceSuccessorWith(Exit, To);
    if (To != Exit)
      Alive[To]->addIncoming(B.getFalse(), From);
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
    CycleInfo Cycles;
    Cycles.compute(*Kernel);
    const SmallVector<BasicBlock *> Divergent = divergentBarriers(*Kernel, Cycles);
    if (Divergent.empty() && !Entangled)
      continue;
    const DominatorTree Dominators(*Kernel);
    if (!Entangled && formChain(Divergent, Exit, Dominators, Cycles))
      leadReturnsThrough(alongChain(Divergent, Exit, Dominators), Exit);
    else if (const auto Bones = Entangled ? std::nullopt : findSkeleton(*Kernel, All);
             !Bones || !addFollowers(*Kernel, *Bones, Exit))
      runInRounds(*Kernel, All, Exit);
    restoreSSA(*Kernel);
  }
}

} // namespace vkcc
