#include "Control/Convergence.h"

#include "Analysis/Callers.h"
#include "IR/Builtins.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

bool dependsOnCompany(const Instruction &I) {
  const Builtin Which = builtinOf(&I);
  return isSubgroupOperation(I) || I.isAtomic() || Which == Builtin::Atomic ||
         Which == Builtin::AtomicCas || Which == Builtin::Fence;
}

/// Whether `I` is written within the statement of `L`, by the range that clang records.
bool isWrittenInside(const Instruction &I, const Loop &L) {
  const Loop::LocRange Range = L.getLocRange();
  const auto Position = [](const DebugLoc &At) { return std::pair(At.getLine(), At.getCol()); };
  return I.getDebugLoc() && Range.getEnd() &&
         Position(Range.getStart()) < Position(I.getDebugLoc()) &&
         Position(I.getDebugLoc()) < Position(Range.getEnd());
}

/// The blocks that drop out of `L` if the optimiser finds that a later branch always leaves it. A
/// branch that every iteration passes does not count, since the loop would go with it.
SetVector<const BasicBlock *> looseBlocks(const Loop &L, ArrayRef<BasicBlock *> Latches,
                                          const DominatorTree &Dominators) {
  SetVector<const BasicBlock *> Loose;
  const auto Add = [&](const BasicBlock *Block) {
    if (!all_of(Latches, [&](BasicBlock *Latch) { return Dominators.dominates(Block, Latch); }))
      Loose.insert(Block);
  };
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  for_each(Exiting, Add);
  for (size_t Next = 0; Next != Loose.size(); ++Next) // NOLINT(modernize-loop-convert): it grows.
    for_each(predecessors(Loose[Next]), Add);
  return Loose;
}

struct Marks {
  BasicBlock *Header;
  SmallVector<BasicBlock *> Latches;
  /// What lies in the loop in the source only, now or once branches are folded.
  SmallVector<Instruction *> Strays;
};

SmallVector<Marks> findLoops(Function &F, ArrayRef<Instruction *> Sensitive) {
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  DenseMap<const BasicBlock *, unsigned> Position;
  for (const auto &[Index, Block] : enumerate(F))
    Position[&Block] = Index;

  SmallVector<Marks> Found;
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    Marks Own{L->getHeader(), {}, {}};
    L->getLoopLatches(Own.Latches);
    unsigned Last = 0;
    for (const BasicBlock *Latch : Own.Latches)
      Last = std::max(Last, Position[Latch]);
    const SetVector<const BasicBlock *> Loose = looseBlocks(*L, Own.Latches, Dominators);
    bool Matters = false;
    for (Instruction *I : Sensitive) {
      const unsigned At = Position[I->getParent()];
      if (Loose.contains(I->getParent()))
        Own.Strays.push_back(I);
      else if (L->contains(I))
        Matters = true;
      else if (Dominators.dominates(Own.Header, I->getParent()) && At > Position[Own.Header] &&
               (At < Last || isWrittenInside(*I, *L)))
        Own.Strays.push_back(I);
    }
    if (Matters || !Own.Strays.empty())
      Found.push_back(std::move(Own));
  }
  return Found;
}

void mark(Function &F, ArrayRef<Instruction *> Sensitive) {
  SmallVector<std::pair<Instruction *, BasicBlock *>> Edges;
  for (const Marks &Loop : findLoops(F, Sensitive)) {
    MDNode *Hints = Loop.Latches.front()->getTerminator()->getMetadata(LLVMContext::MD_loop);
    for (BasicBlock *Old : Loop.Latches)
      Old->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    BasicBlock *Latch = SplitBlockPredecessors(Loop.Header, Loop.Latches, ".latch");
    Latch->getTerminator()->setMetadata(LLVMContext::MD_loop, Hints);
    for (BasicBlock *Block : {Loop.Header, Latch}) {
      IRBuilder<> B(&*Block->getFirstInsertionPt());
      callBuiltin(B, Builtin::Join, B.getVoidTy());
    }
    for (Instruction *Stray : Loop.Strays)
      Edges.emplace_back(Stray, Latch);
  }
  for (const auto &[Stray, Latch] : Edges) {
    BasicBlock *Block = Stray->getParent();
    BasicBlock *Rest = Block->splitBasicBlock(Stray->getNextNode());
    IRBuilder<> B(Block->getTerminator());
    Value *Always = callBuiltin(B, Builtin::OpaqueTrue, B.getInt1Ty());
    ReplaceInstWithInst(Block->getTerminator(), BranchInst::Create(Rest, Latch, Always));
    for (PHINode &Phi : Latch->phis())
      Phi.addIncoming(PoisonValue::get(Phi.getType()), Block);
  }
  if (!Edges.empty())
    restoreSSA(F);
}

} // namespace

void markConvergence(Program &P) {
  const FunctionSet Callees = functionsThatReach(P.M, dependsOnCompany);
  for (Function *F : P.definitions()) {
    SmallVector<Instruction *> Sensitive = collect(*F);
    erase_if(Sensitive, [&](const Instruction *I) {
      const auto *Call = dyn_cast<CallInst>(I);
      return !dependsOnCompany(*I) && !(Call && Callees.contains(Call->getCalledFunction()));
    });
    if (!Sensitive.empty())
      mark(*F, Sensitive);
  }
}

} // namespace vkcc
