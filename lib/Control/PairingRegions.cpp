#include "Control/PairingRegions.h"

#include "Control/WarpUniformity.h"
#include "Control/Warps.h"
#include "IR/Builtins.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Analysis/PostDominators.h"

namespace vkcc {
namespace {

using namespace PatternMatch;
using BlockSet = SmallPtrSet<BasicBlock *, 16>;

/// `Pending`, and the blocks that `Next` leads to from there, as far as they are `Allowed`.
template <class Neighbours>
BlockSet flood(SmallVector<BasicBlock *> Pending, Neighbours Next,
               function_ref<bool(BasicBlock *)> Allowed) {
  BlockSet Reached;
  while (!Pending.empty())
    if (BasicBlock *Block = Pending.pop_back_val(); Allowed(Block) && Reached.insert(Block).second)
      append_range(Pending, Next(Block));
  return Reached;
}

constexpr auto Forwards = [](BasicBlock *Block) { return successors(Block); };
constexpr auto Backwards = [](BasicBlock *Block) { return predecessors(Block); };

class Finder {
public:
  Finder(Function &Kernel, ArrayRef<BasicBlock *> Operations, ArrayRef<BasicBlock *> Barriers,
         bool WholeRows)
      : Kernel(Kernel), Operations(from_range, Operations), Barriers(from_range, Barriers),
        Divergence(Kernel, WholeRows), Dominators(Kernel), Loops(Dominators),
        BeforeOperation(leadingTo(SmallVector<BasicBlock *>(Operations))) {
    findJoins();
  }

  std::vector<PairingRegion> run() {
    std::vector<PairingRegion> Regions;
    BlockSet Covered;
    for (BasicBlock *Split : findSplits()) {
      if (Covered.contains(Split))
        continue;
      PairingRegion New{Split,
                        flood(to_vector(successors(Split)), Forwards,
                              [&](BasicBlock *Block) { return BeforeOperation.contains(Block); })};
      Covered.insert_range(New.Blocks);
      do
        close(New);
      while (std::erase_if(Regions, [&](const PairingRegion &Old) { return absorb(New, Old); }));
      Regions.push_back(std::move(New));
    }
    return Regions;
  }

private:
  /// The blocks from which one of `Targets` can be reached without a barrier.
  BlockSet leadingTo(SmallVector<BasicBlock *> Targets) const {
    return flood(std::move(Targets), Backwards,
                 [&](BasicBlock *Block) { return !Barriers.contains(Block); });
  }

  /// A lane that fails is gone, and does not keep the others from joining. So the ways to failures
  /// are left out.
  void findJoins() {
    SmallVector<std::pair<Use *, Value *>> Cut;
    for (BasicBlock &Block : Kernel)
      if (auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
          Branch && Branch->isConditional())
        for (const unsigned Side : {1, 2})
          if (Use &Way = Branch->getOperandUse(Side);
              isa<UnreachableInst>(cast<BasicBlock>(Way)->getTerminator()) &&
              !BeforeOperation.contains(cast<BasicBlock>(Way))) {
            Cut.emplace_back(&Way, Way);
            Way = Branch->getOperand(3 - Side);
          }
    PostDominators.recalculate(Kernel);
    for (const auto &[Way, Target] : Cut)
      *Way = Target;
  }

  /// Whether `Mask` names only lanes that were seen together after they had come through `Way`.
  bool isTakenBehind(const Value *Mask, const BasicBlockEdge &Way,
                     SmallPtrSetImpl<const Value *> &Assumed) const {
    constexpr size_t MaxValues = 64;
    const auto *I = dyn_cast<Instruction>(Mask);
    if (!I || !Dominators.dominates(Way, I->getParent()) || Assumed.size() >= MaxValues)
      return match(Mask, m_Zero());
    if (!Assumed.insert(I).second)
      return isa<PHINode>(I);
    const auto Leave = scope_exit([&] { Assumed.erase(I); });
    const auto Behind = [&](const Value *Part) { return isTakenBehind(Part, Way, Assumed); };
    if (builtinOf(I) == Builtin::WarpBallot)
      return Behind(I->getOperand(1));
    if (I->getOpcode() == Instruction::And)
      return any_of(I->operand_values(), Behind);
    return isa<PHINode, SelectInst>(I) &&
           all_of(drop_begin(I->operand_values(), isa<SelectInst>(I)), Behind);
  }

  /// The blocks that lanes on one side of a branch may run without the others, before an operation.
  BlockSet armOf(const BranchInst &Branch, unsigned Side) const {
    const BasicBlock *Join = PostDominators[Branch.getParent()]->getIDom()->getBlock();
    const auto UpToJoin = [&] {
      return flood({Branch.getSuccessor(Side)}, Forwards, [&](BasicBlock *Next) {
        return Next != Join && BeforeOperation.contains(Next);
      });
    };
    BlockSet Arm = UpToJoin();
    // Lanes that come to the join in different iterations do not meet there.
    for (const Loop *L = Loops.getLoopFor(Join); L; L = L->getParentLoop())
      if (L->contains(&Branch) && Arm.contains(L->getHeader())) {
        Join = nullptr;
        return UpToJoin();
      }
    return Arm;
  }

  SmallVector<BasicBlock *> findSplits() const {
    // Each branch with an operation on one side, and its other side.
    SmallVector<std::pair<BasicBlock *, BasicBlock *>> Candidates;
    // Those branches and operations. One whose other side only leaves counts as a branch alone.
    BlockSet Conditional;
    SmallVector<BasicBlock *> Returns;
    for (BasicBlock *Block : ReversePostOrderTraversal(&Kernel)) {
      if (isa<ReturnInst>(Block->getTerminator()))
        Returns.push_back(Block);
      const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
      if (!Branch || !Branch->isConditional() || !BeforeOperation.contains(Block) ||
          !Divergence.isDivergent(Branch->getOperandUse(0)))
        continue;
      for (const unsigned Side : {0, 1}) {
        BlockSet Arm = armOf(*Branch, Side);
        set_intersect(Arm, Operations);
        Arm.remove_if([&](const BasicBlock *Operation) {
          SmallPtrSet<const Value *, 8> Assumed;
          return isTakenBehind(maskOf(cast<CallInst>(Operation->front())),
                               {Block, Branch->getSuccessor(Side)}, Assumed);
        });
        if (Arm.empty())
          continue;
        Conditional.insert(Block);
        if (BasicBlock *Other = Branch->getSuccessor(1 - Side); BeforeOperation.contains(Other)) {
          Conditional.insert_range(Arm);
          Candidates.emplace_back(Block, Other);
        }
      }
    }

    BlockSet Amends = leadingTo(Returns);
    set_intersect(Amends, Operations);
    Amends.insert_range(Conditional);
    const BlockSet CanMakeUp = leadingTo(to_vector(Amends));
    SmallVector<BasicBlock *> Splits;
    for (const auto &[Branching, OtherSide] : Candidates)
      if (CanMakeUp.contains(OtherSide))
        Splits.push_back(Branching);
    return Splits;
  }

  void close(PairingRegion &R) const {
    for (BasicBlock *Block : R.Blocks)
      R.Entry = Dominators.findNearestCommonDominator(R.Entry, Block);
    if (R.Blocks.contains(R.Entry))
      R.Entry = Dominators[R.Entry]->getIDom()->getBlock();
    // Lanes leave a loop at different times, so it cannot hold the entry of what follows it.
    for (const Loop *L = Loops.getLoopFor(R.Entry);
         L && !all_of(R.Blocks, [&](const BasicBlock *Block) { return L->contains(Block); });
         L = Loops.getLoopFor(R.Entry))
      R.Entry = Dominators[L->getHeader()]->getIDom()->getBlock();
    R.Blocks =
        flood(to_vector(R.Blocks), Backwards, [&](BasicBlock *Block) { return Block != R.Entry; });
  }

  bool absorb(PairingRegion &Into, const PairingRegion &Other) const {
    if (Into.Entry != Other.Entry && !Into.Blocks.contains(Other.Entry) &&
        !Other.Blocks.contains(Into.Entry) && !set_intersects(Other.Blocks, Into.Blocks))
      return false;
    Into.Entry = Dominators.findNearestCommonDominator(Into.Entry, Other.Entry);
    Into.Blocks.insert_range(Other.Blocks);
    return true;
  }

  Function &Kernel;
  const BlockSet Operations;
  const BlockSet Barriers;
  const WarpUniformity Divergence;
  const DominatorTree Dominators;
  PostDominatorTree PostDominators;
  const LoopInfo Loops;
  const BlockSet BeforeOperation;
};

} // namespace

std::vector<PairingRegion> findPairingRegions(Function &Kernel, ArrayRef<BasicBlock *> Operations,
                                              ArrayRef<BasicBlock *> Barriers) {
  std::vector<PairingRegion> Regions = Finder(Kernel, Operations, Barriers, false).run();
  if (Regions.empty())
    return Regions;
  const std::vector<PairingRegion> Always = Finder(Kernel, Operations, Barriers, true).run();
  for (PairingRegion &Each : Regions)
    Each.IdleInWholeRows = none_of(Always, [&](const PairingRegion &Other) {
      return set_intersects(Other.Blocks, Each.Blocks);
    });
  return Regions;
}

} // namespace vkcc
