#include "Optimize/AtomicLoops.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include "llvm/Transforms/Utils/Local.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

struct Update {
  AtomicRMWInst::BinOp Operation;
  Value *Operand;
};

/// How `New` is made of `Old`, if the device has an atomic operation for that.
std::optional<Update> updateOf(const Options &Opts, Value *New, Value *Old) {
  using enum AtomicRMWInst::BinOp;
  Value *Operand = nullptr;
  const auto Before = m_Specific(Old);
  const auto Other = m_Value(Operand);
  if (match(New, m_BitCast(m_c_FAdd(m_BitCast(Before), Other))) &&
      Operand->getType()->isDoubleTy() && Opts.nativeFloat64() &&
      Opts.Mode.float_atomics == abi::FloatAtomics::native)
    return Update{FAdd, Operand};
  if (match(New, m_Sub(Before, Other)))
    return Update{Sub, Operand};
  for (const auto &[Opcode, Operation] : {std::pair(Instruction::Add, Add),
                                          {Instruction::And, And},
                                          {Instruction::Or, Or},
                                          {Instruction::Xor, Xor}})
    if (match(New, m_c_BinOp(Opcode, Before, Other)))
      return Update{Operation, Operand};
  if (const auto *Choice = dyn_cast<MinMaxIntrinsic>(New);
      Choice && match(New, m_c_MaxOrMin(Before, Other))) {
    const bool Least = ICmpInst::isLT(Choice->getPredicate());
    return Update{Choice->isSigned() ? (Least ? Min : Max) : (Least ? UMin : UMax), Operand};
  }
  return std::nullopt;
}

/// Whether `L` is left when `Exchange` succeeds, and otherwise only tries again with what it saw.
bool onlyRetries(const Loop &L, const AtomicCmpXchgInst &Exchange) {
  BasicBlock *Header = L.getHeader();
  const auto *Old = dyn_cast<PHINode>(Exchange.getCompareOperand());
  if (!Old || Old->getParent() != Header || !hasSingleElement(Header->phis()) ||
      !L.getLoopLatch() || L.getExitingBlock() != Header || !L.isInnermost())
    return false;
  const auto Seen = m_ExtractValue<0>(m_Specific(&Exchange));
  if (!match(Old->getIncomingValueForBlock(L.getLoopLatch()), Seen))
    return false;
  const auto Succeeded = m_CombineOr(m_ExtractValue<1>(m_Specific(&Exchange)),
                                     m_c_SpecificICmp(ICmpInst::ICMP_EQ, Seen, m_Specific(Old)));
  BasicBlock *Next = nullptr;
  if (!match(Header->getTerminator(), m_Br(Succeeded, m_BasicBlock(Next), m_BasicBlock())) ||
      L.contains(Next))
    return false;
  return all_of(L.blocks(), [&](const BasicBlock *Block) {
    return all_of(*Block, [&](const Instruction &I) {
      return &I == &Exchange || builtinOf(&I) == Builtin::Join ||
             (!I.mayReadOrWriteMemory() && !belongsTo(builtinOf(&I), Family::Subgroup));
    });
  });
}

/// What is left is the loop's last round.
void replace(AtomicCmpXchgInst &Exchange, const Update &With) {
  BasicBlock *Header = Exchange.getParent();
  IRBuilder<> B(Header, Header->getFirstInsertionPt());
  B.SetCurrentDebugLocation(Exchange.getDebugLoc());
  Value *Old =
      toBits(B, B.CreateAtomicRMW(With.Operation, Exchange.getPointerOperand(), With.Operand,
                                  Exchange.getAlign(), Exchange.getSuccessOrdering()));
  Exchange.getCompareOperand()->replaceAllUsesWith(Old);
  Value *Outcome = B.CreateInsertValue(PoisonValue::get(Exchange.getType()), Old, 0);
  replaceAndErase(Exchange, B.CreateInsertValue(Outcome, B.getTrue(), 1));
  cast<BranchInst>(Header->getTerminator())->setCondition(B.getTrue());
  ConstantFoldTerminator(Header);
}

} // namespace

void replaceAtomicLoops(Program &P) {
  for (Function *Kernel : P.kernels()) {
    const auto Exchanges = collect<AtomicCmpXchgInst>(*Kernel);
    if (Exchanges.empty() || P.Opts.OptLevel == 0)
      continue;
    const DominatorTree Dominators(*Kernel);
    const LoopInfo Loops(Dominators);
    SmallVector<AtomicCmpXchgInst *> Found;
    const auto UpdateOf = [&](AtomicCmpXchgInst *Exchange) {
      return updateOf(P.Opts, Exchange->getNewValOperand(), Exchange->getCompareOperand());
    };
    for (AtomicCmpXchgInst *Exchange : Exchanges)
      if (const Loop *L = Loops.getLoopFor(Exchange->getParent());
          L && L->getHeader() == Exchange->getParent() && onlyRetries(*L, *Exchange) &&
          L->isLoopInvariant(Exchange->getPointerOperand()))
        if (const auto With = UpdateOf(Exchange); With && L->isLoopInvariant(With->Operand))
          Found.push_back(Exchange);
    // One loop's operand may be another's result, so it is looked up again.
    for (AtomicCmpXchgInst *Exchange : Found)
      if (const auto With = UpdateOf(Exchange))
        replace(*Exchange, *With);
    if (Found.empty())
      continue;
    removeUnreachableBlocks(*Kernel);
    for (BasicBlock &Block : *Kernel)
      SimplifyInstructionsInBlock(&Block);
  }
}

} // namespace vkcc
