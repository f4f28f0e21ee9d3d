#include "Optimize/EarlyLoads.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "Optimize/Aliasing.h"
#include "Optimize/Lookahead.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/PostDominators.h"

namespace vkcc {
namespace {

constexpr unsigned MaxLoads = 8;
/// Of the operations that compute an address or a condition, and of the blocks on the way to a
/// load.
constexpr unsigned MaxDepth = 8;
constexpr unsigned MaxSteps = 32;

struct GuardedLoad {
  LoadInst *Load;
  /// The branches that lead to it, outermost first.
  SmallVector<std::pair<Value *, bool>, 2> Guards;
};

/// Loads that can all be issued before `Anchor`.
struct Run {
  Instruction *Anchor = nullptr;
  SmallVector<GuardedLoad> Loads;
};

class Hoister {
public:
  explicit Hoister(Function &Kernel) : Kernel(Kernel), Dominators(Kernel), After(Kernel) {}

  void run() {
    const SmallVector<const Value *> Writes = writtenObjects(Kernel);
    const LoopInfo Loops(Dominators);
    SmallVector<Run, 0> Runs(1);
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Kernel))
      for (Instruction &I : *Block) {
        const Instruction *Anchor = Runs.back().Anchor;
        const auto *Call = dyn_cast<CallInst>(&I);
        if (Anchor && ((Call && Call->isConvergent() && builtinOf(Call) != Builtin::Join) ||
                       Loops.getLoopFor(Block) != Loops.getLoopFor(Anchor->getParent())))
          Runs.emplace_back();
        // Only a use under the same condition makes the next load wait for this one.
        if (!isSteadyLoad(I, Writes) || I.isUsedOutsideOfBlock(Block) ||
            tryToAdd(cast<LoadInst>(I), Runs.back()))
          continue;
        if (BasicBlock *Above = Block->getSinglePredecessor();
            Above && Loops.getLoopFor(Above) == Loops.getLoopFor(Block))
          tryToAdd(cast<LoadInst>(I), Runs.emplace_back(Run{Above->getTerminator(), {}}));
      }
    erase_if(Runs, [](const Run &Each) {
      return Each.Loads.empty() ||
             Each.Loads.front().Load->getParent() == Each.Loads.back().Load->getParent();
    });

    // All are computed first, while the dominators still hold.
    for (const Run &Each : Runs)
      prepare(Each);
    for (const Fetch &Each : Fetches)
      move(Each);
    if (!Fetches.empty())
      promoteLocals(Kernel);
  }

private:
  struct Fetch {
    Instruction *Before;
    Value *Condition;
    /// Those of one block stay in one, where they can be merged.
    SmallVector<LoadInst *, 4> Loads;
  };

  bool canCompute(Value *V, const Instruction *At, unsigned Depth = 0) const {
    auto *I = dyn_cast<Instruction>(V);
    return !I || Dominators.dominates(I, At) ||
           (Depth != MaxDepth &&
            isa<BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst>(I) &&
            !I->isIntDivRem() && !I->getType()->isFloatingPointTy() &&
            all_of(I->operands(),
                   [&](Value *Operand) { return canCompute(Operand, At, Depth + 1); }));
  }

  bool tryToAdd(LoadInst &Load, Run &To) const {
    if (!To.Anchor || To.Loads.size() == MaxLoads ||
        !canCompute(Load.getPointerOperand(), To.Anchor))
      return false;
    GuardedLoad Found{&Load, {}};
    BasicBlock *Block = Load.getParent();
    for (unsigned Steps = 0; Block != To.Anchor->getParent(); ++Steps) {
      if (Steps == MaxSteps || Block->isEntryBlock())
        return false;
      BasicBlock *Above = Dominators[Block]->getIDom()->getBlock();
      if (!After.dominates(Block, Above)) {
        auto *Branch = dyn_cast<BranchInst>(Above->getTerminator());
        if (!Branch || !Block->getSinglePredecessor() ||
            !canCompute(Branch->getCondition(), To.Anchor))
          return false;
        Found.Guards.insert(Found.Guards.begin(),
                            {Branch->getCondition(), Branch->getSuccessor(0) == Block});
      }
      Block = Above;
    }
    if (!Found.Guards.empty())
      To.Loads.push_back(std::move(Found));
    return true;
  }

  Value *compute(IRBuilderBase &B, Value *V, DenseMap<Value *, Value *> &Copies) const {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || Dominators.dominates(I, &*B.GetInsertPoint()))
      return V;
    if (Value *Known = Copies.lookup(V))
      return Known;
    Instruction *Copy = I->clone();
    for (Use &Operand : Copy->operands())
      Operand = compute(B, Operand, Copies);
    return Copies[V] = B.Insert(Copy);
  }

  void prepare(const Run &Loads) {
    IRBuilder<> B(Loads.Anchor);
    DenseMap<Value *, Value *> Copies;
    const BasicBlock *Last = nullptr;
    for (const auto &[Load, Guards] : Loads.Loads) {
      if (std::exchange(Last, Load->getParent()) != Load->getParent()) {
        Value *Wanted = nullptr;
        for (const auto &[Condition, Holds] : Guards) {
          Value *Own = compute(B, Condition, Copies);
          Own = Holds ? Own : B.CreateNot(Own);
          Wanted = Wanted ? B.CreateLogicalAnd(Wanted, Own) : Own;
        }
        Fetches.push_back({Loads.Anchor, Wanted, {}});
      }
      Load->setOperand(0, compute(B, Load->getPointerOperand(), Copies));
      Fetches.back().Loads.push_back(Load);
    }
  }

  void move(const Fetch &Each) {
    IRBuilder<> B(Each.Before);
    const auto Slots = map_to_vector(Each.Loads, [&](const LoadInst *Load) {
      AllocaInst *Slot = createLocal(Kernel, Load->getType());
      B.CreateStore(PoisonValue::get(Load->getType()), Slot);
      return Slot;
    });
    buildIf(B, Each.Condition, [&] {
      for (const auto [Load, Slot] : zip(Each.Loads, Slots)) {
        B.CreateStore(
            B.CreateAlignedLoad(Load->getType(), Load->getPointerOperand(), Load->getAlign()),
            Slot);
        Load->setOperand(0, Slot);
        Load->setAlignment(Slot->getAlign());
      }
    });
  }

  Function &Kernel;
  DominatorTree Dominators;
  PostDominatorTree After;
  SmallVector<Fetch> Fetches;
};

} // namespace

void hoistLoads(Program &P) {
  if (P.Opts.OptLevel >= 2 && !P.Opts.CheckBounds)
    for (Function *Kernel : P.kernels())
      Hoister(*Kernel).run();
}

} // namespace vkcc
