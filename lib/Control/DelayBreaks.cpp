#include "Control/DelayBreaks.h"

#include "Analysis/Uniformity.h"
#include "IR/Builtins.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"

#include "llvm/ADT/DepthFirstIterator.h"

namespace vkcc {
namespace {

using BlockSet = df_iterator_default_set<const BasicBlock *>;

bool hasSubgroupOperation(const BasicBlock *Block) {
  return any_of(*Block,
                [](const Instruction &I) { return belongsTo(builtinOf(&I), Family::Subgroup); });
}

BlockSet blocksBeforeOperations(const Function &Kernel) {
  BlockSet Before;
  for (const BasicBlock &Block : Kernel)
    if (hasSubgroupOperation(&Block))
      for ([[maybe_unused]] const BasicBlock *Earlier : inverse_depth_first_ext(&Block, Before))
        ;
  return Before;
}

/// The exits of `L` that do not lie on every way round it.
SmallVector<Loop::Edge> nestedExits(const Loop &L, const DominatorTree &Dominators) {
  SmallVector<Loop::Edge> Exits;
  SmallVector<BasicBlock *> Latches;
  L.getExitEdges(Exits);
  L.getLoopLatches(Latches);
  erase_if(Exits, [&](const Loop::Edge &Exit) {
    return all_of(Latches,
                  [&](const BasicBlock *Latch) { return Dominators.dominates(Exit.first, Latch); });
  });
  return Exits;
}

void routeThroughEnd(const Loop &L, ArrayRef<Loop::Edge> Exits) {
  Function &Kernel = *L.getHeader()->getParent();
  IRBuilder<> B(Kernel.getContext());
  const auto NewBlock = [&] { return BasicBlock::Create(B.getContext(), "delayed", &Kernel); };
  AllocaInst *Way = createLocal(Kernel, B.getInt32Ty());
  BasicBlock *End = NewBlock();
  BasicBlock *Outside = NewBlock();
  SmallVector<BasicBlock *> Targets{L.getHeader()};
  const auto Route = [&](BasicBlock *From, BasicBlock *To) {
    if (!is_contained(Targets, To))
      Targets.push_back(To);
    B.SetInsertPoint(NewBlock());
    B.CreateStore(B.getInt32(find(Targets, To) - Targets.begin()), Way);
    B.CreateBr(End);
    From->getTerminator()->replaceSuccessorWith(To, B.GetInsertBlock());
  };
  SmallVector<BasicBlock *> Latches;
  L.getLoopLatches(Latches);
  MDNode *Hints = L.getLoopID();
  for (BasicBlock *Latch : Latches)
    Route(Latch, L.getHeader());
  for (const auto &[From, To] : Exits)
    Route(From, To);
  B.SetInsertPoint(End);
  Value *Chosen = B.CreateLoad(B.getInt32Ty(), Way);
  B.CreateCondBr(B.CreateIsNull(Chosen), L.getHeader(), Outside)
      ->setMetadata(LLVMContext::MD_loop, Hints);
  B.SetInsertPoint(Outside);
  buildDispatch(B, B.CreateSub(Chosen, B.getInt32(1)), ArrayRef(Targets).drop_front());
}

void delay(Function &Kernel) {
  const DominatorTree Dominators(Kernel);
  const LoopInfo Loops(Dominators);
  const BlockSet Before = blocksBeforeOperations(Kernel);
  std::optional<Uniformity> Divergence;
  SmallVector<std::pair<const Loop *, SmallVector<Loop::Edge>>, 0> Found;
  for (SmallVector<const Loop *> Waiting(Loops.begin(), Loops.end()); !Waiting.empty();) {
    const Loop *L = Waiting.pop_back_val();
    if (none_of(L->blocks(), hasSubgroupOperation))
      continue;
    SmallVector<Loop::Edge> Exits = nestedExits(*L, Dominators);
    if (Exits.empty() && !L->isInnermost()) {
      if (!Divergence)
        Divergence.emplace(Kernel);
      if (none_of(L->blocks(), [&](const BasicBlock *Block) {
            return L->isLoopExiting(Block) && Divergence->branchesApart(*Block);
          }))
        append_range(Waiting, L->getSubLoops());
    }
    erase_if(Exits, [&](const Loop::Edge &Exit) { return !Before.contains(Exit.second); });
    if (!Exits.empty())
      Found.emplace_back(L, std::move(Exits));
  }
  if (Found.empty())
    return;
  demotePhis(Kernel);
  for (const auto &[L, Exits] : Found)
    routeThroughEnd(*L, Exits);
  restoreSSA(Kernel);
}

} // namespace

void delayBreaks(Program &P) {
  for (Function *Kernel : P.kernels())
    delay(*Kernel);
}

} // namespace vkcc
