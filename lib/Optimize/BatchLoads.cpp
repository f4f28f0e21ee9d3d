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

using namespace PatternMatch;

/// Each word that is in flight takes a register.
constexpr unsigned MaxWords = 16;
/// An iteration with more than this keeps the memory busy by itself.
constexpr unsigned MaxLoads = 4;
/// Where loads walk through neighbouring bytes, those of this many iterations merge. That is worth
/// more registers.
constexpr unsigned MergedIterations = 4;
constexpr unsigned MaxMergedWords = 32;
constexpr unsigned MaxIterations = 16;
/// Of a loop that updates in place, if each pair of their addresses is compared, or if they share a
/// sector of the cache, which more loads would only fetch again.
constexpr unsigned MaxUpdates = 4;
constexpr int64_t SectorBytes = 32;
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

/// How much `V` grows in each iteration of `L`, or 0 if that is not a small constant.
int64_t stepOf(Value *V, const Loop &L, ScalarEvolution &Evolution) {
  const auto *Walk =
      Evolution.isSCEVable(V->getType()) ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(V)) : nullptr;
  const auto *Step = Walk && Walk->getLoop() == &L
                         ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(Evolution))
                         : nullptr;
  return Step && Step->getAPInt().isSignedIntN(24) ? Step->getAPInt().getSExtValue() : 0;
}

/// Moves constants outwards in sums and differences. The copies of a loop's body then differ only
/// in those, which drivers put into their addresses.
void gatherConstants(BasicBlock &Block) {
  for (Instruction &I : make_early_inc_range(Block)) {
    Instruction *Inner = nullptr;
    Value *X = nullptr;
    Value *Y = nullptr;
    const APInt *First = nullptr;
    const APInt *Second = nullptr;
    const auto Shifted = m_Instruction(Inner, m_Add(m_Value(X), m_APInt(First)));
    Builder B(&I);
    if (match(&I, m_Add(Shifted, m_APInt(Second)))) {
      bool Signed = false;
      bool Unsigned = false;
      const APInt Sum = First->sadd_ov(*Second, Signed);
      std::ignore = First->uadd_ov(*Second, Unsigned);
      I.setHasNoSignedWrap(I.hasNoSignedWrap() && Inner->hasNoSignedWrap() && !Signed);
      I.setHasNoUnsignedWrap(I.hasNoUnsignedWrap() && Inner->hasNoUnsignedWrap() && !Unsigned);
      I.setOperand(0, X);
      I.setOperand(1, ConstantInt::get(I.getType(), Sum));
    } else if (match(&I, m_Sub(m_Value(Y), Shifted))) {
      replaceAndErase(I, B.CreateAdd(B.CreateSub(Y, X), ConstantInt::get(I.getType(), -*First)));
    }
  }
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
    const bool Merges = Words * MergedIterations <= MaxMergedWords &&
                        Cost * MergedIterations <= MaxCost && walksOverBytes(Evolution);
    if (Loads.empty() || (Loads.size() > MaxLoads && !Merges))
      return false;
    Count = bit_floor(std::min({MaxIterations, MaxWords / Words, std::max(MaxCost / Cost, 2U)}));
    if (Merges)
      Count = std::max(Count, MergedIterations);
    findBound(Evolution);
    const auto Step = [&](LoadInst *Load) { return stepOf(Load->getOperand(0), L, Evolution); };
    if (any_of(Updated, [&](LoadInst *Load) { return std::abs(Step(Load)) < SectorBytes; }))
      Count = std::min(Count, MaxUpdates);
    // The iterations of a batch are sure to reach different elements if the address moves on.
    erase_if(Updated, Step);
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
    BasicBlock *Last = newBlock("batch.loads");
    Value *AllRun = End ? allRun(B, Iterations) : nullptr;
    // What the test does not need comes after it, where the driver will not carry it round the
    // loop.
    if (End && Updated.empty())
      B.SetInsertPoint(Last);
    while (Iterations.size() != Count)
      Iterations.push_back(Ahead.next(B, Iterations.back()));
    B.SetInsertPoint(Test);
    if (!AllRun)
      AllRun = allRun(B, Iterations);
    for (LoadInst *Load : Updated)
      AllRun = B.CreateLogicalAnd(AllRun, addressesDiffer(B, *Load, Iterations));
    B.CreateCondBr(AllRun, Last, Rest);
    B.SetInsertPoint(Last);
    for (LoadInst *Load : Loads)
      for (Lookahead::Iteration &Each : Iterations) {
        Value *Address = Ahead.compute(B, Load->getPointerOperand(), Each);
        B.SetCurrentDebugLocation(Load->getDebugLoc());
        Each[Load] = B.CreateAlignedLoad(Load->getType(), Address, Load->getAlign());
      }
    B.CreateBr(Test);
    Added.append({Test, Last});

    for (Lookahead::Iteration &Each : Iterations)
      Last = appendIteration(Last, Test, State, Each);
    for (const auto [New, Old] : zip(Phis, Header->phis()))
      New->addIncoming(State[&Old], Last);
    for (BasicBlock *Block : Added)
      gatherConstants(*Block);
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

  /// Whether the loads leave out no byte of what they walk through.
  bool walksOverBytes(ScalarEvolution &Evolution) const {
    SmallDenseMap<const Value *, int64_t> Bytes;
    const auto Buffer = [](LoadInst *Load) { return getUnderlyingObject(Load->getOperand(0)); };
    for (LoadInst *Load : Loads)
      Bytes[Buffer(Load)] += int64_t(sizeOf(*Load->getModule(), Load->getType()));
    return all_of(Loads, [&](LoadInst *Load) {
      return Load->getAlign() < 16 &&
             stepOf(Load->getPointerOperand(), L, Evolution) == Bytes[Buffer(Load)];
    });
  }

  /// Looks for a test that a counter has not come to a fixed bound.
  void findBound(ScalarEvolution &Evolution) {
    const auto &Branch = *cast<BranchInst>(L.getHeader()->getTerminator());
    CmpPredicate Compared;
    Value *Counter = nullptr;
    Value *Limit = nullptr;
    if (!match(Branch.getCondition(), m_ICmp(Compared, m_Value(Counter), m_Value(Limit))) ||
        !Counter->getType()->isIntegerTy() || Counter->getType()->getIntegerBitWidth() < 32)
      return;
    CmpInst::Predicate Stays = Compared;
    if (!L.contains(Branch.getSuccessor(0)))
      Stays = CmpInst::getInversePredicate(Stays);
    if (L.isLoopInvariant(Counter)) {
      std::swap(Counter, Limit);
      Stays = CmpInst::getSwappedPredicate(Stays);
    }
    const int64_t Step = stepOf(Counter, L, Evolution);
    const bool Up = ICmpInst::isLT(Stays) || ICmpInst::isLE(Stays);
    const bool Down = ICmpInst::isGT(Stays) || ICmpInst::isGE(Stays);
    if (L.isLoopInvariant(Limit) && ((Step > 0 && Up) || (Step < 0 && Down) ||
                                     (std::abs(Step) == 1 && Stays == CmpInst::ICMP_NE)))
      End = {Counter, Limit, Step, CmpInst::isNonStrictPredicate(Stays)};
  }

  Value *allRun(IRBuilderBase &B, MutableArrayRef<Lookahead::Iteration> Iterations) {
    Value *All = Ahead.runs(B, Iterations.front());
    if (!End) {
      for (Lookahead::Iteration &Each : drop_begin(Iterations))
        All = B.CreateLogicalAnd(All, Ahead.runs(B, Each));
      return All;
    }
    Value *Now = Ahead.compute(B, End->Counter, Iterations.front());
    Value *Left = End->Step > 0 ? B.CreateSub(End->Limit, Now) : B.CreateSub(Now, End->Limit);
    const uint64_t Needed = std::abs(End->Step) * (Count - 1) + (End->Included ? 0 : 1);
    return B.CreateLogicalAnd(All, B.CreateICmpUGE(Left, ConstantInt::get(Now->getType(), Needed)));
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

  /// Puts a copy of the loop's blocks between `Last` and `Next`, and returns its latch. `State` has
  /// the values of the header's phis, and moves on by an iteration.
  BasicBlock *appendIteration(BasicBlock *Last, BasicBlock *Next,
                              DenseMap<PHINode *, Value *> &State, Lookahead::Iteration &Loaded) {
    ValueToValueMapTy Copies;
    SmallVector<BasicBlock *> Blocks;
    for (BasicBlock *Block : Order)
      Copies[Block] = Blocks.emplace_back(CloneBasicBlock(Block, Copies, "", Block->getParent()));
    remapInstructionsInBlocks(Blocks, Copies);
    append_range(Added, Blocks);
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
    Latch->getTerminator()->replaceSuccessorWith(Blocks.front(), Next);
    Last->getTerminator()->replaceSuccessorWith(Next, Blocks.front());
    Last->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    for (PHINode &Old : L.getHeader()->phis())
      State[&Old] = CopyOf(Old.getIncomingValueForBlock(L.getLoopLatch()));
    return Latch;
  }

  struct Bound {
    Value *Counter;
    Value *Limit;
    int64_t Step;
    bool Included;
  };

  Loop &L;
  Lookahead Ahead;
  LoopBlocksRPO Order;
  SmallVector<LoadInst *> Loads;
  /// Those of `Loads` whose element the iteration then writes, and a later one may read.
  SmallVector<LoadInst *> Updated;
  unsigned Count = 0;
  std::optional<Bound> End;
  SmallVector<BasicBlock *> Added;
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
