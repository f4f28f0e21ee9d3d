#include "Optimize/SmallSwitches.h"

#include "IR/Rewrite.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace vkcc {
namespace {

/// Comparisons, choices and the work of all cases. About so many instructions take the time of
/// the three or four branches that one lane would pass.
constexpr unsigned MaxInstructions = 40;

bool isWord(const Type *Ty) {
  return Ty->isFloatTy() || (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 32);
}

bool isCheap(const Instruction &I) {
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst>(I) && !I.isIntDivRem() &&
         !is_contained({Instruction::FDiv, Instruction::FRem}, I.getOpcode()) &&
         isWord(I.getType()) && isWord(I.getOperand(0)->getType());
}

/// Whether `Block` is a case of `Switch` that can run in every case.
bool isArm(const BasicBlock *Block, const SwitchInst &Switch) {
  return Block->getUniquePredecessor() == Switch.getParent() && Block->getSingleSuccessor() &&
         all_of(drop_end(*Block), isCheap);
}

/// The block that all cases go on to, or null.
BasicBlock *joinOf(SwitchInst &Switch) {
  SmallSetVector<BasicBlock *, 2> Joins;
  for (BasicBlock *Next : successors(&Switch))
    if (!isa<UnreachableInst>(Next->front()))
      Joins.insert(isArm(Next, Switch) ? Next->getSingleSuccessor() : Next);
  return Joins.size() == 1 ? Joins.front() : nullptr;
}

void flatten(SwitchInst &Switch) {
  BasicBlock *Head = Switch.getParent();
  BasicBlock *Join = joinOf(Switch);
  if (!Join || Join == Head || !isWord(Switch.getCondition()->getType()) ||
      !all_of(Join->phis(), [](const PHINode &Phi) { return isWord(Phi.getType()); }))
    return;
  // Null for a case that cannot happen.
  const auto ValueIn = [&](const PHINode &Phi, const BasicBlock *Next) -> Value * {
    return isa<UnreachableInst>(Next->front())
               ? nullptr
               : Phi.getIncomingValueForBlock(Next == Join ? Head : Next);
  };
  SmallSetVector<BasicBlock *, 8> Arms;
  for (BasicBlock *Next : successors(&Switch))
    if (Next != Join && !isa<UnreachableInst>(Next->front()))
      Arms.insert(Next);
  size_t Cost = Switch.getNumCases() * (1 + range_size(Join->phis()));
  for (const BasicBlock *Arm : Arms)
    Cost += Arm->size() - 1;
  if (Cost > MaxInstructions)
    return;

  for (BasicBlock *Arm : Arms)
    hoistAllInstructionsInto(Head, &Switch, Arm);
  Builder B(&Switch);
  SmallVector<Value *> Results;
  for (const PHINode &Phi : Join->phis()) {
    Value *Otherwise = ValueIn(Phi, Switch.getDefaultDest());
    Value *Result = Otherwise;
    for (const auto &Case : Switch.cases())
      if (Value *Own = ValueIn(Phi, Case.getCaseSuccessor()); Own && Own != Otherwise)
        Result = !Result
                     ? Own
                     : B.CreateSelect(B.CreateICmpEQ(Switch.getCondition(), Case.getCaseValue()),
                                      Own, Result);
    Results.push_back(Result);
  }
  for (const auto [Phi, Result] : zip(Join->phis(), Results)) {
    Phi.removeIncomingValueIf([&](unsigned At) { return Phi.getIncomingBlock(At) == Head; }, false);
    Phi.addIncoming(Result, Head);
  }
  B.CreateBr(Join)->copyMetadata(Switch, LLVMContext::MD_loop);
  Switch.eraseFromParent();
  DeleteDeadBlocks(Arms.getArrayRef(), nullptr, /*KeepOneInputPHIs=*/true);
}

} // namespace

void flattenSwitches(Program &P) {
  if (P.Opts.OptLevel == 0)
    return;
  for (Function *Kernel : P.kernels())
    for (SwitchInst *Switch : collect<SwitchInst>(*Kernel))
      flatten(*Switch);
}

} // namespace vkcc
