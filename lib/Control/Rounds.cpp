#include "Control/Rounds.h"

#include "Control/KeptValues.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

constexpr StringLiteral RoundsAttribute = "vkcc-rounds";

} // namespace

BasicBlock *isolate(Instruction &I) {
  I.getParent()->splitBasicBlock(I.getNextNode());
  return I.getParent()->splitBasicBlock(&I);
}

void sortByProgress(Function &Kernel, MutableArrayRef<BasicBlock *> Blocks) {
  const LoopInfo Loops((DominatorTree(Kernel)));
  DenseMap<const BasicBlock *, unsigned> Position;
  for (const BasicBlock *Block : ReversePostOrderTraversal(&Kernel))
    Position.try_emplace(Block, Position.size());
  const auto Path = [&](const BasicBlock *Block) {
    SmallVector<unsigned> Steps{Position.lookup(Block)};
    for (const Loop *L = Loops.getLoopFor(Block); L; L = L->getParentLoop())
      Steps.insert(Steps.begin(), Position.lookup(L->getHeader()));
    return Steps;
  };
  sort(Blocks, [&](const BasicBlock *X, const BasicBlock *Y) { return Path(X) < Path(Y); });
}

Rounds::Rounds(Function &F, ArrayRef<BasicBlock *> Stops, BasicBlock *Exit) {
  F.addFnAttr(RoundsAttribute);
  demotePhis(F);
  const KeptValues Kept(F, Stops, [](BasicBlock *) { return true; });
  IRBuilder<> B(F.getContext());
  Type *Word = B.getInt32Ty();
  const auto NewBlock = [&](StringRef Name) {
    return BasicBlock::Create(F.getContext(), Name, &F);
  };
  AllocaInst *State = createLocal(F, Word, "state");
  AllocaInst *Count = createLocal(F, Word, "round");
  Waits = createLocal(F, B.getInt1Ty(), "waits");
  BasicBlock *Resume = NewBlock("resume");
  BasicBlock *Meet = NewBlock("meet");
  const auto StopAt = [&](BasicBlock *Block, unsigned Next) {
    Block->getTerminator()->eraseFromParent();
    B.SetInsertPoint(Block);
    B.CreateStore(B.getInt32(Next), State);
    return B.CreateBr(Meet);
  };

  SmallVector<BasicBlock *> Targets{Meet};
  for (const auto [Index, Block] : enumerate(Stops)) {
    Targets.push_back(Block->getSingleSuccessor());
    B.SetInsertPoint(Targets.back()->begin());
    Kept.restore(B, Index);
    B.SetInsertPoint(StopAt(Block, Targets.size() - 1));
    Kept.save(B, Index);
  }
  StopAt(Exit, 0);
  BasicBlock &Entry = F.getEntryBlock();
  Targets.push_back(Entry.splitBasicBlock(Entry.getFirstNonPHIOrDbgOrAlloca()));
  Start = StopAt(&Entry, Targets.size() - 1);
  Start->setSuccessor(0, Resume);
  B.SetInsertPoint(Start);
  B.CreateStore(B.getInt32(1), Count);
  B.CreateStore(B.getFalse(), Waits);
  Kept.start(B);

  B.SetInsertPoint(Resume);
  Value *Idle = B.CreateLoad(B.getInt1Ty(), Waits);
  buildDispatch(B, B.CreateSelect(Idle, B.getInt32(0), B.CreateLoad(Word, State)), Targets);

  BasicBlock *End = NewBlock("exit");
  ReturnInst::Create(F.getContext(), End);
  B.SetInsertPoint(Meet);
  Stop = B.CreateLoad(Word, State);
  Number = B.CreateLoad(Word, Count);
  B.CreateStore(B.CreateAdd(Number, B.getInt32(1)), Count);
  Again = B.CreateCondBr(B.getTrue(), Resume, End);
}

bool runsInRounds(const Function &F) { return F.hasFnAttribute(RoundsAttribute); }

} // namespace vkcc
