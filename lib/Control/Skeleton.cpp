#include "Control/Skeleton.h"

#include "Analysis/Uniformity.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace vkcc {
namespace {

/// Whether it does no harm where the source would not run it.
bool anyoneMayCompute(const Instruction &I) {
  if (const Builtin Which = builtinOf(&I); Which != Builtin::None)
    return effectsOf(Which) == Effects::Pure || effectsOf(Which) == Effects::Opaque;
  return isa<PHINode>(I) || isSafeToSpeculativelyExecute(&I);
}

bool fails(const BasicBlock &Block) {
  return any_of(Block, [](const Instruction &I) { return builtinOf(&I) == Builtin::Fail; });
}

/// Works on a copy of the kernel in which nobody departs.
class Slicer {
public:
  explicit Slicer(Function &Copy) : Divergence(Copy) {
    const PostDominatorTree PostDominators(Copy);
    for (BasicBlock &Block : Copy)
      for (BasicBlock *Successor : successors(&Block))
        for (const DomTreeNode *Node = PostDominators[Successor];
             Node != PostDominators[&Block]->getIDom(); Node = Node->getIDom())
          Deciders[Node->getBlock()].push_back(Block.getTerminator());
  }

  /// Adds what `Root` depends on. Returns false if any of that differs between invocations.
  bool add(Instruction &Root) {
    for (SmallVector<Instruction *> Pending{&Root}; !Pending.empty();) {
      Instruction *I = Pending.pop_back_val();
      if (!Instructions.insert(I).second)
        continue;
      if (Blocks.insert(I->getParent()).second)
        append_range(Pending, Deciders.lookup(I->getParent()));
      if (const auto *Phi = dyn_cast<PHINode>(I)) {
        Starts.insert(Phi->getParent());
        for (BasicBlock *From : Phi->blocks())
          Pending.push_back(From->getTerminator());
      }
      if (!I->isTerminator() && !anyoneMayCompute(*I))
        continue;
      for (const Use &Operand : I->operands())
        if (auto *From = dyn_cast<Instruction>(Operand)) {
          if (Divergence.isDivergent(Operand))
            return false;
          Pending.push_back(From);
        }
    }
    return true;
  }

  /// Whether all invocations come to `Test` together, and agree on its operand.
  bool isUnanimous(const Instruction &Test) const {
    return !Divergence.isDivergent(Test.getOperandUse(0)) &&
           all_of(Deciders.lookup(Test.getParent()),
                  [&](const Instruction *Branch) { return Instructions.contains(Branch); });
  }

  /// Whether all invocations start each iteration together, in every loop with a part of the slice.
  /// A loop has its start in the slice if it has a barrier, or carries one of the slice's values.
  bool entersLoopsTogether(const CycleInfo &Cycles) const {
    return all_of(Blocks, [&](const BasicBlock *Block) {
      const Cycle *Around = Cycles.getCycle(Block);
      while (Around && Around->isReducible() && Starts.contains(Around->getHeader()))
        Around = Around->getParentCycle();
      return Around == nullptr;
    });
  }

  SmallPtrSet<const Value *, 32> Instructions;
  SmallPtrSet<const BasicBlock *, 32> Blocks, Starts;

private:
  Uniformity Divergence;
  /// The branches that decide whether a block runs.
  DenseMap<const BasicBlock *, SmallVector<Instruction *, 2>> Deciders;
};

SmallVector<Departure> findDepartures(Function &F, Skeleton &Found) {
  SmallVector<Departure> All;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    if (auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
        Found.Ahead.contains(Block) && Branch->isConditional())
      for (const unsigned Side : {0, 1})
        if (!Found.Ahead.contains(Branch->getSuccessor(Side)))
          All.push_back({Branch, Side});
  // Whoever has departed joins the others in this block, before any phi.
  for (const auto [Branch, Leaving] : All) {
    BasicBlock *Staying = Branch->getSuccessor(1 - Leaving);
    BasicBlock *Between = BasicBlock::Create(F.getContext(), "", &F, Staying);
    IRBuilder<>(Between).CreateBr(Staying);
    Staying->replacePhiUsesWith(Branch->getParent(), Between);
    Branch->setSuccessor(1 - Leaving, Between);
    Found.Ahead.insert(Between);
  }
  return All;
}

/// Returns an instruction in the branch's place that uses its condition.
Instruction *close(BranchInst &Branch, unsigned Leaving) {
  IRBuilder<> B(&Branch);
  Instruction *Test = B.Insert(new FreezeInst(Branch.getCondition()));
  Branch.getSuccessor(Leaving)->removePredecessor(Branch.getParent(), /*KeepOneInputPHIs=*/true);
  B.CreateBr(Branch.getSuccessor(1 - Leaving));
  Branch.eraseFromParent();
  return Test;
}

/// Lets each loop with a barrier end the kernel at its start. It may have no other exit; and a
/// barrier that an iteration skips must not seem to be one that all come to.
/// Returns those starts.
SmallSetVector<BasicBlock *, 8> addExits(Function &F) {
  CycleInfo Cycles;
  Cycles.compute(F);
  SmallSetVector<BasicBlock *, 8> Headers;
  for (const CallInst *Barrier : callsOf(F, Builtin::Barrier))
    for (const Cycle *Around = Cycles.getCycle(Barrier->getParent()); Around;
         Around = Around->getParentCycle())
      Headers.insert(Around->getHeader());
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  B.CreateRetVoid();
  for (BasicBlock *Header : Headers) {
    BasicBlock *Rest = Header->splitBasicBlock(Header->getTerminator());
    ReplaceInstWithInst(Header->getTerminator(),
                        BranchInst::Create(Rest, B.GetInsertBlock(), B.getTrue()));
  }
  return Headers;
}

} // namespace

std::optional<Skeleton> findSkeleton(Function &F, ArrayRef<BasicBlock *> Barriers) {
  Skeleton Found;
  df_iterator_default_set<BasicBlock *> Seen;
  for (BasicBlock *Barrier : Barriers)
    Found.Ahead.insert_range(inverse_depth_first_ext(Barrier, Seen));
  const SmallVector<Departure> All = findDepartures(F, Found);

  ValueToValueMapTy Copies;
  Function *Copy = CloneFunction(&F, Copies);
  const llvm::scope_exit Erase([&] { Copy->eraseFromParent(); });
  const auto Tests = map_to_vector(All, [&](const Departure &Each) {
    return close(*cast<BranchInst>(Copies[Each.Branch]), Each.Leaving);
  });
  const SmallSetVector<BasicBlock *, 8> Headers = addExits(*Copy);
  EliminateUnreachableBlocks(*Copy, nullptr, /*KeepOneInputPHIs=*/true);

  Slicer Slice(*Copy);
  Slice.Starts.insert_range(Headers);
  for (BasicBlock *Barrier : Barriers)
    if (!Slice.add(*cast<BasicBlock>(Copies[Barrier])->getTerminator()))
      return std::nullopt;
  for (const auto &[Each, Test] : zip(All, Tests))
    if (fails(*Each.Branch->getSuccessor(Each.Leaving)) || !Slice.isUnanimous(*Test))
      Found.Departures.push_back(Each);
    else if (Slice.add(*Test))
      Found.Computed.insert(Each.Branch);
    else
      return std::nullopt;

  CycleInfo Cycles;
  Cycles.compute(*Copy);
  if (!Slice.entersLoopsTogether(Cycles))
    return std::nullopt;

  for (BasicBlock &Block : F) {
    const auto *Twin =
        Found.Ahead.contains(&Block) ? dyn_cast_or_null<BasicBlock>(Copies[&Block]) : nullptr;
    if (!Slice.Blocks.contains(Twin))
      continue;
    Found.Blocks.insert(&Block);
    if (Cycles.getCycle(Twin))
      Found.InLoops.insert(&Block);
    for (const Instruction &I : Block)
      if (Slice.Instructions.contains(Copies.lookup(&I)))
        (I.isTerminator() || anyoneMayCompute(I) ? Found.Computed : Found.Received).insert(&I);
  }
  return Found;
}

} // namespace vkcc
