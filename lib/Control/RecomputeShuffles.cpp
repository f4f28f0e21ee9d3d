#include "Control/RecomputeShuffles.h"

#include "Analysis/Uniformity.h"
#include "Control/Warps.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include "llvm/IR/PatternMatch.h"

namespace vkcc {
namespace {

constexpr size_t MaxInstructions = 64;

using Recipe = SmallSetVector<Instruction *, 16>;

/// Adds the instructions that make `Operand` differ between lanes, each after its operands.
bool gather(const Use &Operand, const Uniformity &Known, Recipe &Steps, size_t Depth = 0) {
  auto *I = dyn_cast<Instruction>(Operand);
  if (!I || !Known.isDivergent(Operand) || Steps.contains(I))
    return true;
  const bool Computes =
      isa<BinaryOperator, CastInst, ICmpInst, SelectInst, FreezeInst>(I) &&
      Depth + Steps.size() < MaxInstructions &&
      all_of(I->operands(), [&](const Use &Each) { return gather(Each, Known, Steps, Depth + 1); });
  return (Computes || builtinOf(I) == Builtin::LocalIndex) && Steps.insert(I);
}

Value *computeFor(CallInst &Shuffle, const Recipe &Steps) {
  IRBuilder<> B(&Shuffle);
  Value *Own = callBuiltin(B, Builtin::LocalIndex, B.getInt32Ty());
  Value *Other = B.CreateOr(B.CreateAnd(Own, -WarpSize), Shuffle.getArgOperand(1));
  DenseMap<Value *, Value *> Copies;
  for (Instruction *I : Steps) {
    if (builtinOf(I) == Builtin::LocalIndex) {
      Copies[I] = Other;
      continue;
    }
    Instruction *Copy = B.Insert(I->clone());
    for (Use &Operand : Copy->operands())
      Operand = Copies.lookup_or(Operand, Operand);
    Copies[I] = Copy;
  }
  return Copies.lookup_or(Shuffle.getArgOperand(0), Shuffle.getArgOperand(0));
}

} // namespace

void recomputeShuffles(Function &Kernel) {
  SmallVector<std::pair<CallInst *, Recipe>, 0> Found;
  {
    const Uniformity Known(Kernel);
    for (CallInst *Shuffle : callsOf(Kernel, Builtin::WarpShuffle))
      if (Recipe Steps; PatternMatch::match(maskOf(*Shuffle), PatternMatch::m_Zero()) &&
                        gather(Shuffle->getArgOperandUse(0), Known, Steps))
        Found.emplace_back(Shuffle, std::move(Steps));
  }
  for (const auto &[Shuffle, Steps] : Found)
    replaceAndErase(*Shuffle, computeFor(*Shuffle, Steps));
}

} // namespace vkcc
