#include "Optimize/Lookahead.h"

#include "IR/Builtins.h"
#include "IR/Program.h"
#include "Optimize/Aliasing.h"

namespace vkcc {

Lookahead::Lookahead(const Loop &L) : L(L) {
  Counters.insert_range(make_pointer_range(L.getHeader()->phis()));
  for (;;) {
    Known.clear();
    const auto *Other = find_if(Counters, [&](PHINode *Phi) {
      return !canCompute(Phi->getIncomingValueForBlock(L.getLoopLatch()));
    });
    if (Other == Counters.end())
      return;
    Counters.erase(Other);
  }
}

bool Lookahead::knowsEnd() {
  const auto *Test = dyn_cast<BranchInst>(L.getHeader()->getTerminator());
  return Test && L.getExitingBlock() == L.getHeader() && L.getLoopLatch() != L.getHeader() &&
         canCompute(Test->getCondition());
}

bool Lookahead::canCompute(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I))
    return true;
  if (auto *Phi = dyn_cast<PHINode>(I))
    return Counters.contains(Phi);
  if (const auto Found = Known.find(I); Found != Known.end())
    return Found->second;
  // Positions in a workgroup come from dividing by its sizes.
  const bool DividesSafely = is_contained({Instruction::UDiv, Instruction::URem}, I->getOpcode()) &&
                             builtinOf(I->getOperand(1)) == Builtin::SpecConstant &&
                             isKnownNonZero(I->getOperand(1), I->getDataLayout());
  // A copy of a freeze may choose another value.
  const bool Result = !I->mayReadOrWriteMemory() && !isa<FreezeInst>(I) &&
                      (DividesSafely || isSafeToSpeculativelyExecute(I)) &&
                      all_of(I->operand_values(), [&](Value *Each) { return canCompute(Each); });
  return Known[I] = Result;
}

void Lookahead::assumeKnown(LoadInst &Load) {
  for (auto Entry = Known.begin(); Entry != Known.end(); ++Entry)
    if (!Entry->second)
      Known.erase(Entry);
  Known[&Load] = true;
}

Lookahead::Iteration Lookahead::start(function_ref<Value *(PHINode &)> Of) const {
  Iteration Values;
  for (PHINode *Phi : Counters)
    Values[Phi] = Of(*Phi);
  return Values;
}

Lookahead::Iteration Lookahead::next(IRBuilderBase &B, Iteration &Before) const {
  return start([&](PHINode &Phi) {
    return compute(B, Phi.getIncomingValueForBlock(L.getLoopLatch()), Before);
  });
}

Value *Lookahead::compute(IRBuilderBase &B, Value *V, Iteration &In) const {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I))
    return V;
  if (Value *Done = In.lookup(I))
    return Done;
  Instruction *Copy = I->clone();
  for (Use &Operand : Copy->operands())
    Operand = compute(B, Operand, In);
  Copy->dropUBImplyingAttrsAndMetadata();
  B.Insert(Copy)->setDebugLoc(I->getDebugLoc());
  return In[I] = Copy;
}

Value *Lookahead::runs(IRBuilderBase &B, Iteration &In) const {
  const auto &Test = *cast<BranchInst>(L.getHeader()->getTerminator());
  Value *Condition = compute(B, Test.getCondition(), In);
  return L.contains(Test.getSuccessor(0)) ? Condition : B.CreateNot(Condition);
}

bool isSteadyLoad(const Instruction &I, ArrayRef<const Value *> Writes) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load || !Load->isSimple())
    return false;
  if (const auto *Variable = dyn_cast<GlobalVariable>(getUnderlyingObject(Load->getOperand(0))))
    return spaceOf(*Variable) == Space::Parameter;
  return leadsToArgument(Load->getPointerOperand()) && none_of(Writes, [&](const Value *Written) {
           return mayShareMemory(Written, Load->getPointerOperand());
         });
}

} // namespace vkcc
