#include "Optimize/Counters.h"

#include "Analysis/Evolution.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

constexpr uint64_t MaxBufferBytes = uint64_t(1) << 32;

struct Counter {
  PHINode *Phi;
  BinaryOperator *Next;
  const Loop *Within;
  /// Neither `Phi` nor `Next` is larger.
  uint64_t Most;
};

/// The most iterations that the accesses of `L` allow, if they set a limit.
std::optional<uint64_t> mostIterations(const Loop &L, const DominatorTree &Dominators,
                                       ScalarEvolution &Evolution) {
  uint64_t Widest = 0;
  for (const DomTreeNode *Node = Dominators.getNode(L.getLoopLatch()); L.contains(Node->getBlock());
       Node = Node->getIDom())
    for (Instruction &I : *Node->getBlock()) {
      Value *Address = getLoadStorePointerOperand(&I);
      const auto *Walk = Address ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Address)) : nullptr;
      if (!Walk || Walk->getLoop() != &L)
        continue;
      if (const auto *Step = dyn_cast<SCEVConstant>(Walk->getStepRecurrence(Evolution)))
        Widest = std::max(Widest, Step->getAPInt().abs().getLimitedValue(MaxBufferBytes));
    }
  return Widest == 0 ? std::nullopt : std::optional(MaxBufferBytes / Widest + 1);
}

SmallVector<Counter> findCounters(LoopEvolution &Known) {
  ScalarEvolution &Evolution = Known.Evolution;
  const DominatorTree &Dominators = Known.Dominators;
  SmallVector<Counter> Found;
  for (const Loop *L : Known.Loops.getLoopsInPreorder())
    for (PHINode &Phi : L->getHeader()->phis()) {
      BasicBlock *Latch = L->getLoopLatch();
      const APInt *Step = nullptr;
      if (!Phi.getType()->isIntegerTy(64) || !Latch || Phi.getNumIncomingValues() != 2 ||
          !match(Phi.getIncomingValueForBlock(Latch), m_Add(m_Specific(&Phi), m_APInt(Step))) ||
          !Step->isIntN(16))
        continue;
      const APInt First = Evolution.getUnsignedRangeMax(
          Evolution.getSCEV(Phi.getIncomingValue(Phi.getIncomingBlock(0) == Latch)));
      const std::optional<uint64_t> Iterations = mostIterations(*L, Dominators, Evolution);
      if (!Iterations || !First.isIntN(32))
        continue;
      const uint64_t Most = First.getZExtValue() + (*Iterations + 1) * Step->getZExtValue();
      if (Most < UINT32_MAX)
        Found.push_back({&Phi, cast<BinaryOperator>(Phi.getIncomingValueForBlock(Latch)), L, Most});
    }
  return Found;
}

/// Replaces `Wide` by `Word`. A bound that it is compared with is clamped to 32 bits.
void replace(Instruction &Wide, Instruction &Word, const Counter &Of) {
  for (User *U : SmallVector<User *>(Wide.users())) {
    CmpPredicate How;
    Value *Bound = nullptr;
    if (!match(U, m_c_ICmp(How, m_Specific(&Wide), m_Value(Bound))) ||
        !Of.Within->isLoopInvariant(Bound) || (CmpInst::isSigned(How) && Of.Most >= INT32_MAX))
      continue;
    Builder B(cast<Instruction>(U));
    if (CmpInst::isSigned(How)) {
      Bound = B.CreateBinaryIntrinsic(Intrinsic::smax, Bound, B.getInt64(-1));
      Bound = B.CreateBinaryIntrinsic(Intrinsic::smin, Bound, B.getInt64(INT32_MAX));
    } else {
      Bound = B.CreateBinaryIntrinsic(Intrinsic::umin, Bound, B.getInt64(UINT32_MAX));
    }
    Value *Compare =
        B.CreateICmp(CmpInst::Predicate(How), &Word, B.CreateTrunc(Bound, Word.getType()));
    replaceAndErase(*cast<Instruction>(U), Compare);
  }
  replaceAndErase(Wide, new ZExtInst(&Word, Wide.getType(), "", *Word.getInsertionPointAfterDef()));
}

void narrow(const Counter &Old) {
  IRBuilder<> B(Old.Phi);
  PHINode *Phi = B.CreatePHI(B.getInt32Ty(), 2);
  B.SetInsertPoint(Old.Next);
  auto *Next =
      cast<Instruction>(B.CreateAdd(Phi, B.CreateTrunc(Old.Next->getOperand(1), B.getInt32Ty())));
  for (const auto [Incoming, Block] : zip(Old.Phi->incoming_values(), Old.Phi->blocks())) {
    B.SetInsertPoint(Block->getTerminator());
    Phi->addIncoming(Incoming == Old.Next ? Next : B.CreateTrunc(Incoming, B.getInt32Ty()), Block);
  }
  replace(*Old.Next, *Next, Old);
  replace(*Old.Phi, *Phi, Old);
}

} // namespace

void narrowCounters(Program &P) {
  if (P.Opts.OptLevel == 0)
    return;
  for (Function *Kernel : P.kernels()) {
    LoopEvolution Known(*Kernel);
    const SmallVector<Counter> Counters = findCounters(Known);
    if (!Counters.empty())
      ensureWideVersion(P, *Kernel);
    for_each(Counters, narrow);
  }
}

} // namespace vkcc
