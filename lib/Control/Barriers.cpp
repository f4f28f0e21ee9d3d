#include "Control/Barriers.h"

#include "Memory/Access.h"
#include "Optimize/Target.h"
#include "Support/Rewire.h"
#include "Support/Rewrite.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/PassInstrumentation.h"

namespace vkcc {
namespace {

/// The barriers that some invocations may miss, each in a block of its own, dominators first.
SmallVector<BasicBlock *> divergentBarriers(Function &F, UniformityInfo &Uniformity) {
  PostDominatorTree PostDominators(F);

  // A block depends on a branch if it lies on the way from a successor to the branch's join.
  SmallPtrSet<const BasicBlock *, 32> Partial;
  for (BasicBlock &Block : F) {
    if (Block.getSingleSuccessor() || !Uniformity.hasDivergentTerminator(Block))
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
  demotePhis(F);
  IRBuilder<> B(F.getContext());
  Type *Word = B.getInt32Ty();
  const auto NewBlock = [&](StringRef Name) {
    return BasicBlock::Create(F.getContext(), Name, &F);
  };
  const auto Wait = [&] { callBuiltin(B, Builtin::Barrier, B.getVoidTy()); };
  // Whoever waits in a round writes its number to one of two words, taking turns, so that a word is
  // not written again until all have read it.
  GlobalVariable *Waiting =
      createVariable(*F.getParent(), ArrayType::get(Word, 2), Space::Shared, "waiting");
  const auto Announce = [&](Value *Index, Value *Round) {
    Access{.Variable = Waiting, .Index = Index}.call(B, Builtin::AtomicStore, B.getVoidTy(),
                                                     {Round});
  };
  AllocaInst *State = createLocal(F, Word, "state");
  AllocaInst *Rounds = createLocal(F, Word, "round");
  BasicBlock *Resume = NewBlock("resume");
  BasicBlock *Meet = NewBlock("meet");

  BasicBlock &Entry = F.getEntryBlock();
  SmallVector<BasicBlock *> Targets{Meet,
                                    Entry.splitBasicBlock(Entry.getFirstNonPHIOrDbgOrAlloca())};
  const auto StopAt = [&](BasicBlock *Block, unsigned Next) {
    Block->getTerminator()->eraseFromParent();
    B.SetInsertPoint(Block);
    B.CreateStore(B.getInt32(Next), State);
    return B.CreateBr(Meet);
  };
  B.SetInsertPoint(StopAt(&Entry, 1));
  Entry.getTerminator()->setSuccessor(0, Resume);
  B.CreateStore(B.getInt32(1), Rounds);
  Announce(B.getInt32(0), B.getInt32(0));
  Announce(B.getInt32(1), B.getInt32(0));
  Wait();
  for (BasicBlock *Barrier : Barriers) {
    Targets.push_back(Barrier->getSingleSuccessor());
    Barrier->front().eraseFromParent();
    StopAt(Barrier, Targets.size() - 1);
  }
  StopAt(Exit, 0);
  B.SetInsertPoint(Resume);
  buildDispatch(B, B.CreateLoad(Word, State), Targets);

  BasicBlock *End = NewBlock("exit");
  ReturnInst::Create(F.getContext(), End);
  B.SetInsertPoint(Meet);
  BranchInst *Again = B.CreateCondBr(B.getTrue(), Resume, End);
  B.SetInsertPoint(Again);
  Value *Round = B.CreateLoad(Word, Rounds);
  Value *Turn = B.CreateAnd(Round, 1);
  buildIf(B, B.CreateIsNotNull(B.CreateLoad(Word, State)), [&] { Announce(Turn, Round); });
  Wait();
  B.CreateStore(B.CreateAdd(Round, B.getInt32(1)), Rounds);
  Again->setCondition(B.CreateICmpEQ(
      Access{.Variable = Waiting, .Index = Turn}.call(B, Builtin::AtomicLoad, Word), Round));
}

} // namespace

void unifyBarriers(Program &P) {
  for (Function *Kernel : P.kernels()) {
    BasicBlock *Exit = unifyExits(*Kernel);
    SmallVector<BasicBlock *> All;
    for (CallInst *Barrier : collectBackwards<CallInst>(*Kernel)) {
      if (builtinOf(Barrier) != Builtin::Barrier)
        continue;
      Barrier->getParent()->splitBasicBlock(Barrier->getNextNode());
      All.push_back(Barrier->getParent()->splitBasicBlock(Barrier));
    }
    if (All.empty())
      continue;
    FunctionAnalysisManager Analyses;
    Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    Analyses.registerPass([] { return TargetIRAnalysis(deviceTarget); });
    Analyses.registerPass([] { return DominatorTreeAnalysis(); });
    Analyses.registerPass([] { return CycleAnalysis(); });
    Analyses.registerPass([] { return UniformityInfoAnalysis(); });
    const SmallVector<BasicBlock *> Divergent =
        divergentBarriers(*Kernel, Analyses.getResult<UniformityInfoAnalysis>(*Kernel));
    const DominatorTree &Dominators = Analyses.getResult<DominatorTreeAnalysis>(*Kernel);
    const CycleInfo &Cycles = Analyses.getResult<CycleAnalysis>(*Kernel);
    if (Divergent.empty())
      continue;
    if (formChain(Divergent, Exit, Dominators, Cycles))
      leadReturnsThrough(*Kernel, Divergent, Exit, Dominators);
    else
      runInRounds(*Kernel, All, Exit);
    restoreSSA(*Kernel);
  }
}

} // namespace vkcc
