#include "Optimize/EarlyLoads.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "Optimize/Aliasing.h"
#include "Optimize/Lookahead.h"

#include "llvm/Transforms/Utils/LoopUtils.h"

#include <deque>

namespace vkcc {
namespace {

/// Each word that is in flight takes a register, all through the iteration.
constexpr unsigned MaxWords = 32;

class Pipeliner {
public:
  explicit Pipeliner(Loop &L) : L(L), Ahead(L), Entry(L.getLoopPreheader()->getTerminator()) {}

  /// `Writes` are those of the whole kernel, since other invocations may have left the loop.
  bool plan(const LoopInfo &Loops, const DominatorTree &Dominators,
            ArrayRef<const Value *> Writes) {
    if (!Ahead.knowsEnd())
      return false;
    unsigned Words = 0;
    for (BasicBlock *Block : L.blocks()) {
      if (Loops.getLoopFor(Block) != &L || Block == L.getHeader())
        continue;
      Group Own;
      for (Instruction &I : *Block)
        if (isSteadyLoad(I, Writes) && Ahead.canCompute(I.getOperand(0)))
          Own.Loads.push_back(cast<LoadInst>(&I));
      if (Own.Loads.empty() || !findGuards(Block, Dominators, Own))
        continue;
      for (const LoadInst *Load : Own.Loads)
        Words += divideCeil(sizeOf(*Load->getModule(), Load->getType()), 4);
      Groups.push_back(std::move(Own));
    }
    if (Groups.empty() || Words > MaxWords)
      return false;

    // The first barrier that every iteration reaches after all those loads.
    for (const DomTreeNode *Node = Dominators[L.getLoopLatch()]; Node->getBlock() != L.getHeader();
         Node = Node->getIDom())
      for (Instruction &I : reverse(*Node->getBlock())) {
        if (any_of(Groups, [&](const Group &Each) { return Each.Loads.back() == &I; }))
          return Barrier;
        if (builtinOf(&I) == Builtin::Barrier && Loops.getLoopFor(I.getParent()) == &L &&
            none_of(Groups,
                    [&](const Group &Each) { return Dominators.dominates(&I, Each.Loads.back()); }))
          Barrier = &I;
      }
    return Barrier;
  }

  /// Splits blocks, so all the values are computed first, while the loop still knows its blocks.
  void computeAddresses() {
    IRBuilder<> B(Entry);
    Lookahead::Iteration First =
        Ahead.start([&](PHINode &Phi) { return Phi.getIncomingValueForBlock(Entry->getParent()); });
    prepare(B, First);
    B.SetInsertPoint(Barrier->getNextNode());
    Lookahead::Iteration Present = Ahead.start([](PHINode &Phi) { return &Phi; });
    Lookahead::Iteration Next = Ahead.next(B, Present);
    prepare(B, Next);
  }

  void moveLoads() {
    DenseMap<const LoadInst *, AllocaInst *> Slots;
    for (const Fetch &Each : Fetches) {
      IRBuilder<> B(Each.Before);
      for (const LoadInst *Load : Each.Loads) {
        AllocaInst *&Slot = Slots[Load];
        Slot = Slot ? Slot : createLocal(*Barrier->getFunction(), Load->getType());
        B.CreateStore(PoisonValue::get(Load->getType()), Slot);
      }
      buildIf(B, Each.Condition, [&] {
        for (const auto [Load, Address] : zip(Each.Loads, Each.Addresses))
          B.CreateStore(B.CreateAlignedLoad(Load->getType(), Address, Load->getAlign()),
                        Slots[Load]);
      });
    }
    for (const Group &Each : Groups)
      for (LoadInst *Load : Each.Loads)
        replaceAndErase(*Load, IRBuilder<>(Load).CreateLoad(Load->getType(), Slots[Load]));
  }

private:
  /// The loads of one block, and the branches that lead there, outermost first.
  struct Group {
    SmallVector<LoadInst *> Loads;
    SmallVector<std::pair<Value *, bool>, 2> Guards;
  };
  struct Fetch {
    Instruction *Before;
    Value *Condition;
    ArrayRef<LoadInst *> Loads;
    SmallVector<Value *> Addresses;
  };

  bool findGuards(BasicBlock *Block, const DominatorTree &Dominators, Group &Of) {
    while (!Dominators.dominates(Block, L.getLoopLatch())) {
      BasicBlock *Above = Block->getSinglePredecessor();
      auto *Branch = Above ? dyn_cast<BranchInst>(Above->getTerminator()) : nullptr;
      if (!Branch || (Branch->isConditional() && !Ahead.canCompute(Branch->getCondition())))
        return false;
      if (Branch->isConditional())
        Of.Guards.insert(Of.Guards.begin(),
                         {Branch->getCondition(), Branch->getSuccessor(0) == Block});
      Block = Above;
    }
    return true;
  }

  void prepare(IRBuilderBase &B, Lookahead::Iteration &In) {
    for (const Group &Each : Groups) {
      Value *Wanted = Ahead.runs(B, In);
      for (const auto &[Condition, Holds] : Each.Guards) {
        Value *Own = Ahead.compute(B, Condition, In);
        Wanted = B.CreateLogicalAnd(Wanted, Holds ? Own : B.CreateNot(Own));
      }
      Fetches.push_back({&*B.GetInsertPoint(), Wanted, Each.Loads, {}});
      for (LoadInst *Load : Each.Loads)
        Fetches.back().Addresses.push_back(Ahead.compute(B, Load->getPointerOperand(), In));
    }
  }

  Loop &L;
  Lookahead Ahead;
  Instruction *Entry;
  Instruction *Barrier = nullptr;
  SmallVector<Group> Groups;
  SmallVector<Fetch> Fetches;
};

} // namespace

void pipelineLoads(Program &P) {
  if (P.Opts.OptLevel < 2 || P.Opts.CheckBounds)
    return;
  for (Function *Kernel : P.kernels()) {
    if (callsOf(*Kernel, Builtin::Barrier).empty())
      continue;
    const SmallVector<const Value *> Writes = writtenObjects(*Kernel);
    DominatorTree Dominators(*Kernel);
    LoopInfo Loops(Dominators);
    std::deque<Pipeliner> Planned;
    for (Loop *L : Loops.getLoopsInPreorder())
      if (L->getLoopLatch() &&
          (L->getLoopPreheader() ||
           InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr, false)) &&
          !Planned.emplace_back(*L).plan(Loops, Dominators, Writes))
        Planned.pop_back();
    for (Pipeliner &Each : Planned)
      Each.computeAddresses();
    for (Pipeliner &Each : Planned)
      Each.moveLoads();
    promoteLocals(*Kernel);
  }
}

} // namespace vkcc
