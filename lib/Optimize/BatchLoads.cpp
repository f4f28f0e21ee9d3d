#include "Optimize/EarlyLoads.h"

#include "Analysis/Evolution.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "Optimize/Aliasing.h"
#include "Optimize/Lookahead.h"

#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#include <deque>

namespace vkcc {
namespace {

/// Each word that is in flight takes a register.
constexpr unsigned MaxWords = 16;
/// An iteration with more than this keeps the memory busy by itself.
constexpr unsigned MaxLoads = 4;
constexpr unsigned MaxIterations = 16;
/// Each pair of their addresses is compared.
constexpr unsigned MaxUpdates = 4;
/// Of one iteration, and of a batch of more than two.
constexpr unsigned MaxCost = 500;

/// Roughly, in instructions. Nothing if `I` must run in its own iteration's company.
std::optional<unsigned> costOf(const Instruction &I) {
  constexpr unsigned LibraryCall = 25;
  const auto *Call = dyn_cast<CallInst>(&I);
  if (I.isVolatile() || (I.isAtomic() && !I.use_empty()) ||
      (Call && Call->isConvergent() && builtinOf(Call) != Builtin::Join))
    return std::nullopt;
  const bool Divides = I.isIntDivRem() || I.getOpcode() == Instruction::FDiv;
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  const bool Cheap =
      builtinOf(&I) != Builtin::None ||
      (Intrinsic && (!I.getType()->isFloatingPointTy() ||
                     is_contained({Intrinsic::fmuladd, Intrinsic::fma, Intrinsic::fabs,
                                   Intrinsic::minnum, Intrinsic::maxnum},
                                  Intrinsic->getIntrinsicID())));
  return Divides || (Call && !Cheap) ? LibraryCall * (I.getType()->isDoubleTy() ? 4 : 1) : 1;
}

class Batcher {
public:
  Batcher(Loop &L, const LoopInfo &Loops) : L(L), Ahead(L), Order(&L) { Order.perform(&Loops); }

  /// Returns whether there is anything to gain.
  bool plan(const DominatorTree &Dominators, ScalarEvolution &Evolution) {
    if (!Ahead.knowsEnd())
      return false;
    unsigned Cost = 0;
    SmallVector<const Value *> Writes;
    for (const BasicBlock *Block : Order)
      for (const Instruction &I : *Block) {
        const std::optional<unsigned> Own = costOf(I);
        Cost += Own.value_or(0);
        if (!Own || Cost > MaxCost)
          return false;
        append_range(Writes, writtenPointers(I));
      }
    unsigned Words = 0;
    for (BasicBlock *Block : Order)
      for (Instruction &I : *Block)
        if (Dominators.dominates(Block, L.getLoopLatch()) &&
            (isSteadyLoad(I, Writes) || updatesInPlace(I, Writes)) &&
            Ahead.canCompute(I.getOperand(0))) {
          if (!isSteadyLoad(I, Writes))
            Updated.push_back(cast<LoadInst>(&I));
          Loads.push_back(cast<LoadInst>(&I));
          Ahead.assumeKnown(*Loads.back());
          Words += divideCeil(sizeOf(*I.getModule(), I.getType()), 4);
        }
    if (Loads.empty() || Loads.size() > MaxLoads)
      return false;
    Count = bit_floor(std::min({MaxIterations, MaxWords / Words, std::max(MaxCost / Cost, 2U)}));
    erase_if(Updated, [&](LoadInst *Load) { return movesOn(*Load, Evolution); });
    if (!Updated.empty())
      Count = std::min(Count, MaxUpdates);
    return Count > 1;
  }

  void apply() {
    BasicBlock *Header = L.getHeader();
    BasicBlock *Before = L.getLoopPreheader();
    BasicBlock *Guard = newBlock("batch.guard");
    BasicBlock *Test = newBlock("batch");
    BasicBlock *Rest = newBlock("batch.rest");
    Before->getTerminator()->replaceSuccessorWith(Header, Guard);

    // Many loops run once, and should not pay for the whole test.
    IRBuilder<> B(Guard);
    Lookahead::Iteration First =
        Ahead.start([&](PHINode &Old) { return Old.getIncomingValueForBlock(Before); });
    Lookahead::Iteration Second = Ahead.next(B, First);
    Value *Starts = Ahead.runs(B, First);
    B.CreateCondBr(B.CreateLogicalAnd(Starts, Ahead.runs(B, Second)), Test, Rest);

    B.SetInsertPoint(Test);
    DenseMap<PHINode *, Value *> State;
    SmallVector<PHINode *> Phis;
    for (PHINode &Old : Header->phis()) {
      const int Entry = Old.getBasicBlockIndex(Before);
      State[&Old] = Phis.emplace_back(B.CreatePHI(Old.getType(), 2));
      Phis.back()->addIncoming(Old.getIncomingValue(Entry), Guard);
      PHINode *Resumed = PHINode::Create(Old.getType(), 2, "", Rest);
      Resumed->addIncoming(Old.getIncomingValue(Entry), Guard);
      Resumed->addIncoming(Phis.back(), Test);
      Old.setIncomingValue(Entry, Resumed);
      Old.setIncomingBlock(Entry, Rest);
    }
    BranchInst::Create(Header, Rest);

    SmallVector<Lookahead::Iteration> Iterations{
        Ahead.start([&](PHINode &Old) { return State[&Old]; })};
    Value *AllRun = Ahead.runs(B, Iterations.back());
    while (Iterations.size() != Count) {
      Iterations.push_back(Ahead.next(B, Iterations.back()));
      AllRun = B.CreateLogicalAnd(AllRun, Ahead.runs(B, Iterations.back()));
    }
    for (LoadInst *Load : Updated)
      AllRun = B.CreateLogicalAnd(AllRun, addressesDiffer(B, *Load, Iterations));
    BasicBlock *Last = newBlock("batch.loads");
    B.CreateCondBr(AllRun, Last, Rest);
    B.SetInsertPoint(Last);
    for (LoadInst *Load : Loads)
      for (Lookahead::Iteration &Each : Iterations) {
        Value *Address = Ahead.compute(B, Load->getPointerOperand(), Each);
        B.SetCurrentDebugLocation(Load->getDebugLoc());
        Each[Load] = B.CreateAlignedLoad(Load->getType(), Address, Load->getAlign());
      }
    B.CreateBr(Test);

    for (Lookahead::Iteration &Each : Iterations)
      Last = appendIteration(Last, Test, State, Each);
    for (const auto [New, Old] : zip(Phis, Header->phis()))
      New->addIncoming(State[&Old], Last);
  }

private:
  /// Whether `I` is a load whose buffer the loop writes only at the same element, and later.
  bool updatesInPlace(Instruction &I, ArrayRef<const Value *> Writes) {
    auto *Load = dyn_cast<LoadInst>(&I);
    // The addresses are compared before any load is made.
    if (!Load || !Lookahead(L).canCompute(Load->getPointerOperand()) ||
        L.isLoopInvariant(Load->getPointerOperand()) ||
        Load->getAlign() < sizeOf(*I.getModule(), I.getType()))
      return false;
    SmallVector<const Value *> Others(Writes);
    for (const User *By : Load->getPointerOperand()->users())
      if (const auto *Store = dyn_cast<StoreInst>(By);
          Store && Store->getParent() == I.getParent() && I.comesBefore(Store) &&
          Store->getValueOperand()->getType() == I.getType())
        if (auto *Own = find(Others, Store->getPointerOperand()); Own != Others.end())
          Others.erase(Own);
    return isSteadyLoad(I, Others);
  }

  /// Whether the iterations of a batch are sure to reach different elements.
  bool movesOn(LoadInst &Load, ScalarEvolution &Evolution) const {
    const auto *Walk = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Load.getPointerOperand()));
    const auto *Step = Walk && Walk->getLoop() == &L
                           ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(Evolution))
                           : nullptr;
    return Step && !Step->isZero() && Step->getAPInt().isSignedIntN(32);
  }

  Value *addressesDiffer(IRBuilderBase &B, LoadInst &Load,
                         MutableArrayRef<Lookahead::Iteration> Iterations) {
    Value *Differ = B.getTrue();
    SmallVector<Value *> Earlier;
    for (Lookahead::Iteration &Each : Iterations) {
      Value *Address = Ahead.compute(B, Load.getPointerOperand(), Each);
      for (Value *Other : Earlier)
        Differ = B.CreateAnd(B.CreateICmpNE(Address, Other), Differ);
      Earlier.push_back(Address);
    }
    return Differ;
  }

  BasicBlock *newBlock(StringRef Name) const {
    return BasicBlock::Create(L.getHeader()->getContext(), Name, L.getHeader()->getParent(),
                              L.getHeader());
  }

  /// Puts a copy of the loop's blocks between `Last` and `End`, and returns its latch. `State` has
  /// the values of the header's phis, and moves on by an iteration.
  BasicBlock *appendIteration(BasicBlock *Last, BasicBlock *End,
                              DenseMap<PHINode *, Value *> &State, Lookahead::Iteration &Loaded) {
    ValueToValueMapTy Copies;
    SmallVector<BasicBlock *> Blocks;
    for (BasicBlock *Block : Order)
      Copies[Block] = Blocks.emplace_back(CloneBasicBlock(Block, Copies, "", Block->getParent()));
    remapInstructionsInBlocks(Blocks, Copies);
    const auto CopyOf = [&](Value *V) { return Copies.count(V) ? &*Copies[V] : V; };
    for (PHINode &Old : L.getHeader()->phis())
      replaceAndErase(*cast<Instruction>(CopyOf(&Old)), State[&Old]);
    for (LoadInst *Load : Loads)
      replaceAndErase(*cast<Instruction>(CopyOf(Load)), Loaded[Load]);
    for (BasicBlock *Block : Blocks)
      for (Instruction &I : make_early_inc_range(*Block)) {
        // `__restrict__` in an inlined call speaks of one iteration.
        I.setMetadata(LLVMContext::MD_noalias, nullptr);
        I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
        if (builtinOf(&I) == Builtin::Join)
          I.eraseFromParent();
      }

    Instruction *Test = Blocks.front()->getTerminator();
    const unsigned Stays = L.contains(L.getHeader()->getTerminator()->getSuccessor(0)) ? 0 : 1;
    ReplaceInstWithInst(Test, BranchInst::Create(Test->getSuccessor(Stays)));
    auto *Latch = cast<BasicBlock>(CopyOf(L.getLoopLatch()));
    Latch->getTerminator()->replaceSuccessorWith(Blocks.front(), End);
    Last->getTerminator()->replaceSuccessorWith(End, Blocks.front());
    Last->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    for (PHINode &Old : L.getHeader()->phis())
      State[&Old] = CopyOf(Old.getIncomingValueForBlock(L.getLoopLatch()));
    return Latch;
  }

  Loop &L;
  Lookahead Ahead;
  LoopBlocksRPO Order;
  SmallVector<LoadInst *> Loads;
  /// Those of `Loads` whose element the iteration then writes, and a later one may read.
  SmallVector<LoadInst *> Updated;
  unsigned Count = 0;
};

} // namespace

void batchLoads(Program &P) {
  if (P.Opts.OptLevel < 2 || P.Opts.CheckBounds)
    return;
  for (Function *Kernel : P.kernels()) {
    LoopEvolution Known(*Kernel);
    DominatorTree &Dominators = Known.Dominators;
    LoopInfo &Loops = Known.Loops;
    std::deque<Batcher> Planned;
    for (Loop *L : Loops.getLoopsInPreorder())
      if (L->isInnermost() && L->getLoopLatch() &&
          hasUnrollTransformation(L) != TM_SuppressedByUser &&
          (L->getLoopPreheader() ||
           InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr, false)) &&
          !Planned.emplace_back(*L, Loops).plan(Dominators, Known.Evolution))
        Planned.pop_back();
    for (Batcher &Each : Planned)
      Each.apply();
  }
}

} // namespace vkcc
