#include "IR/Rewire.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include "llvm/ADT/DepthFirstIterator.h"

namespace vkcc {
namespace {

void dispatchFrom(IRBuilderBase &B, Value *Index, ArrayRef<BasicBlock *> Targets, unsigned First) {
  BasicBlock *Here = B.GetInsertBlock();
  const auto Branch = [&](ArrayRef<BasicBlock *> Part, unsigned Start) {
    if (all_equal(Part))
      return Part.front();
    BasicBlock *Inner = BasicBlock::Create(B.getContext(), "", Here->getParent());
    B.SetInsertPoint(Inner);
    dispatchFrom(B, Index, Part, Start);
    return Inner;
  };
  const unsigned Half = Targets.size() / 2;
  BasicBlock *Low = Branch(Targets.take_front(Half), First);
  BasicBlock *High = Branch(Targets.drop_front(Half), First + Half);
  B.SetInsertPoint(Here);
  B.CreateCondBr(B.CreateICmpULT(Index, B.getInt32(First + Half)), Low, High);
}

/// Gives each endless loop a way out that is never taken.
void connectEndlessLoops(Function &F, BasicBlock *Exit) {
  df_iterator_default_set<BasicBlock *> Leaves;
  const auto Mark = [&](BasicBlock *From) {
    for ([[maybe_unused]] BasicBlock *Block : inverse_depth_first_ext(From, Leaves))
      ;
  };
  Mark(Exit);
  for (BasicBlock *Block : to_vector(post_order(&F))) {
    if (Leaves.contains(Block))
      continue;
    BasicBlock *Rest = Block->splitBasicBlock(Block->getTerminator());
    IRBuilder<> B(Block->getTerminator());
    Value *Always = callBuiltin(B, Builtin::OpaqueTrue, B.getInt1Ty());
    ReplaceInstWithInst(Block->getTerminator(), BranchInst::Create(Rest, Exit, Always));
    for (PHINode &Phi : Exit->phis())
      Phi.addIncoming(PoisonValue::get(Phi.getType()), Block);
    Mark(Block);
  }
}

} // namespace

SmallVector<AllocaInst *> demotePhis(Function &F) {
  SmallVector<AllocaInst *> Slots;
  const SmallVector<PHINode *> Phis = collect<PHINode>(F);
  for (PHINode *Phi : Phis) {
    AllocaInst *Slot = Slots.emplace_back(createLocal(F, Phi->getType(), Phi->getName()));
    for (const auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks()))
      new StoreInst(Incoming, Slot, Block->getTerminator()->getIterator());
  }
  for (const auto [Phi, Slot] : zip(Phis, Slots))
    replaceAndErase(*Phi, new LoadInst(Phi->getType(), Slot, "", Phi->getIterator()));
  return Slots;
}

SmallVector<AllocaInst *> demoteUndominated(Function &F) {
  SmallVector<AllocaInst *> Slots;
  const DominatorTree Dominators(F);
  for (Instruction *I : collect(F)) {
    SmallVector<Use *> Stranded;
    for (Use &U : I->uses())
      if (!Dominators.dominates(I->getParent(), placeOf(U)->getParent()))
        Stranded.push_back(&U);
    if (Stranded.empty())
      continue;
    AllocaInst *Slot = Slots.emplace_back(createLocal(F, I->getType(), I->getName()));
    new StoreInst(I, Slot, *I->getInsertionPointAfterDef());
    for (Use *U : Stranded)
      if (U->get() == I)
        setUse(*U, new LoadInst(I->getType(), Slot, "", placeOf(*U)->getIterator()));
  }
  return Slots;
}

void restoreSSA(Function &F) {
  demoteUndominated(F);
  promoteLocals(F);
}

Instruction *placeOf(const Use &U) {
  const auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi ? Phi->getIncomingBlock(U)->getTerminator() : cast<Instruction>(U.getUser());
}

void setUse(Use &U, Value *New) {
  if (auto *Phi = dyn_cast<PHINode>(U.getUser()))
    Phi->setIncomingValueForBlock(Phi->getIncomingBlock(U), New);
  else
    U.set(New);
}

void buildDispatch(IRBuilderBase &B, Value *Index, ArrayRef<BasicBlock *> Targets) {
  if (all_equal(Targets))
    B.CreateBr(Targets.front());
  else
    dispatchFrom(B, Index, Targets, 0);
}

BasicBlock *unifyExits(Function &F) {
  EliminateUnreachableBlocks(F);
  SmallVector<Instruction *> Ends = collect(F);
  erase_if(Ends, [](const Instruction *I) { return !isa<ReturnInst, UnreachableInst>(I); });
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "exit", &F));
  BasicBlock *Exit = B.GetInsertBlock();
  PHINode *Result = F.getReturnType()->isVoidTy() ? nullptr : B.CreatePHI(F.getReturnType(), 0);
  Result ? B.CreateRet(Result) : B.CreateRetVoid();
  for (Instruction *End : Ends) {
    BasicBlock *Block = End->getParent();
    if (Result)
      Result->addIncoming(
          isa<ReturnInst>(End) ? End->getOperand(0) : PoisonValue::get(Result->getType()), Block);
    ReplaceInstWithInst(End, BranchInst::Create(Exit));
    if (!Result && Block->size() == 1 && !Block->isEntryBlock()) {
      Block->replaceAllUsesWith(Exit);
      Block->eraseFromParent();
    }
  }
  connectEndlessLoops(F, Exit);
  return Exit;
}

} // namespace vkcc
