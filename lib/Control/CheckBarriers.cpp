#include "Control/CheckBarriers.h"

#include "IR/Builtins.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ConstantFolding.h"

namespace vkcc {
namespace {

using Triple = std::array<uint32_t, 3>;
using BlockSet = df_iterator_default_set<BasicBlock *>;

/// The values of one invocation, as far as they follow from its position.
class Evaluator {
public:
  Evaluator(const Triple &Size, uint32_t Index)
      : Size(Size), Id{Index % Size[0], Index / Size[0] % Size[1], Index / Size[0] / Size[1]} {}

  Constant *valueOf(Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I)
      return dyn_cast<Constant>(V);
    if (const auto Found = Known.find(I); Found != Known.end())
      return Found->second;
    Constant *Result = compute(*I);
    return Known[I] = Result;
  }

private:
  Constant *compute(Instruction &I) {
    const Builtin Which = builtinOf(&I);
    if (is_contained({Builtin::LocalId, Builtin::LocalSize, Builtin::GroupId}, Which)) {
      const auto *Axis = dyn_cast<ConstantInt>(I.getOperand(0));
      const Triple Values = Which == Builtin::LocalId     ? Id
                            : Which == Builtin::LocalSize ? Size
                                                          : Triple{};
      return Axis && Axis->getZExtValue() < 3
                 ? ConstantInt::get(I.getType(), Values[Axis->getZExtValue()])
                 : nullptr;
    }
    if (Which == Builtin::LocalIndex)
      return ConstantInt::get(I.getType(), (Id[2] * Size[1] + Id[1]) * Size[0] + Id[0]);
    if (!isa<BinaryOperator, CmpInst, CastInst, SelectInst>(I))
      return nullptr;
    SmallVector<Constant *, 3> Operands;
    for (Value *Operand : I.operands())
      if (!Operands.emplace_back(valueOf(Operand)))
        return nullptr;
    return ConstantFoldInstOperands(&I, Operands, I.getDataLayout());
  }

  Triple Size;
  Triple Id;
  DenseMap<const Instruction *, Constant *> Known;
};

bool readsLocal(const Value *Condition) {
  const auto *I = dyn_cast<Instruction>(Condition);
  if (isa_and_present<CastInst, CmpInst>(I))
    return readsLocal(I->getOperand(0));
  return isa_and_present<LoadInst>(I) && isa<AllocaInst>(getUnderlyingObject(I->getOperand(0)));
}

class Checker {
public:
  Checker(Program &P, Function &Kernel) : P(P), Dominators(Kernel) {
    Triple Size = P.info(Kernel).workgroup;
    if (Size[0] == 0)
      Size = {64, 1, 1};
    for (uint32_t Index = 0; Index != Size[0] * Size[1] * Size[2]; ++Index)
      Invocations.emplace_back(Size, Index);
  }

  void check(CallInst &Barrier) {
    BasicBlock *Home = Barrier.getParent();
    BitVector Present(Invocations.size(), true);
    std::optional<unsigned> Skipper;
    for (const auto &[Branch, Toward] : guardsOf(Home)) {
      const BitVector *True = outcomes(Branch->getCondition());
      // The condition may be a member that the optimiser will find to be constant.
      if (!True && Skipper && readsLocal(Branch->getCondition()))
        return;
      if (!True)
        continue;
      BitVector Leaving = Present;
      Toward == 0 ? Leaving.reset(*True) : Leaving &= *True;
      Present.reset(Leaving);
      if (!Skipper && Leaving.any() && worksOn(Branch->getSuccessor(1 - Toward), Home))
        Skipper = Leaving.find_first();
    }
    if (Skipper && Present.any())
      P.Diags.error(Barrier, "invocation " + Twine(Present.find_first()) +
                                 " of a workgroup waits at this barrier, but invocation " +
                                 Twine(*Skipper) +
                                 " skips it and goes on; move the barrier out of the condition");
  }

private:
  /// The branches that must go one way for `Block` to run, outermost first.
  SmallVector<std::pair<BranchInst *, unsigned>> guardsOf(BasicBlock *Block) const {
    SmallVector<std::pair<BranchInst *, unsigned>> Guards;
    for (DomTreeNode *Node = Dominators[Block]; Node->getIDom(); Node = Node->getIDom())
      if (auto *Branch = dyn_cast<BranchInst>(Node->getIDom()->getBlock()->getTerminator());
          Branch && Branch->isConditional() && Node->getBlock()->getSinglePredecessor())
        Guards.emplace_back(Branch, Branch->getSuccessor(1) == Node->getBlock());
    std::ranges::reverse(Guards);
    return Guards;
  }

  /// The invocations in which `Condition` holds, or null if that is unknown.
  const BitVector *outcomes(Value *Condition) {
    const auto [Entry, IsNew] = Outcomes.try_emplace(Condition);
    BitVector &True = Entry->second;
    for (size_t Index = 0; IsNew && Index != Invocations.size(); ++Index)
      if (const auto *Value = dyn_cast_or_null<ConstantInt>(Invocations[Index].valueOf(Condition)))
        True.push_back(Value->isOne());
      else
        break;
    return True.size() == Invocations.size() ? &True : nullptr;
  }

  /// Whether the way from `Away` joins that from the barrier, with work still to do.
  static bool worksOn(BasicBlock *Away, BasicBlock *Home) {
    BlockSet After;
    for ([[maybe_unused]] BasicBlock *Block : depth_first_ext(Home, After))
      ;
    return any_of(depth_first(Away), [&](BasicBlock *Block) {
      return After.contains(Block) &&
             any_of(*Block, [](const Instruction &I) { return I.mayWriteToMemory(); });
    });
  }

  Program &P;
  DominatorTree Dominators;
  std::vector<Evaluator> Invocations;
  DenseMap<const Value *, BitVector> Outcomes;
};

} // namespace

void checkBarriers(Program &P) {
  for (Function *Kernel : P.kernels())
    if (const SmallVector<CallInst *> Barriers = callsOf(*Kernel, Builtin::Barrier);
        !Barriers.empty()) {
      Checker Flow(P, *Kernel);
      for (CallInst *Barrier : Barriers)
        Flow.check(*Barrier);
    }
}

} // namespace vkcc
