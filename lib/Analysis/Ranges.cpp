#include "Analysis/Ranges.h"
#include "Analysis/Evolution.h"

#include "llvm/Analysis/LazyValueInfo.h"

namespace vkcc {
namespace {

constexpr size_t MaxChoices = 256;
constexpr unsigned MaxDepth = 3;

Fit fitOf(const ConstantRange &Range) {
  return {Range.getMinSignedBits() <= 32, Range.getActiveBits() <= 32};
}

} // namespace

SmallVector<Value *> choicesOf(Value *V) {
  SmallSetVector<Value *, 8> Reached;
  SmallVector<Value *> Choices;
  Reached.insert(V);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    if (Value *Each = Reached[Next]; isa<PHINode, SelectInst>(Each) && Next < MaxChoices)
      Reached.insert_range(drop_begin(cast<User>(Each)->operand_values(), isa<SelectInst>(Each)));
    else
      Choices.push_back(Each);
  return Choices;
}

struct Ranges::Analyses : LoopEvolution {
  explicit Analyses(Function &F) : LoopEvolution(F), Conditions(&Assumptions, &F.getDataLayout()) {}

  /// Each of the two analyses knows something that the other does not, operands included.
  ConstantRange range(Value *V, Instruction &At, unsigned Depth) {
    ConstantRange Range = Evolution.getSignedRange(Evolution.getSCEV(V))
                              .intersectWith(Evolution.getUnsignedRange(Evolution.getSCEV(V)));
    if (Range.getActiveBits() <= 5)
      return Range;
    Range = Range.intersectWith(Conditions.getConstantRange(V, &At, /*UndefAllowed=*/true));
    if (Depth == MaxDepth)
      return Range;
    if (auto *Operation = dyn_cast<BinaryOperator>(V))
      return Range.intersectWith(
          range(Operation->getOperand(0), At, Depth + 1)
              .binaryOp(Operation->getOpcode(), range(Operation->getOperand(1), At, Depth + 1)));
    if (isa<SExtInst, ZExtInst>(V))
      return Range.intersectWith(
          range(cast<CastInst>(V)->getOperand(0), At, Depth + 1)
              .castOp(cast<CastInst>(V)->getOpcode(), V->getType()->getIntegerBitWidth()));
    return Range;
  }

  LazyValueInfo Conditions;
};

Ranges::Ranges(Function &F) : Known(std::make_unique<Analyses>(F)) {}
Ranges::~Ranges() = default;

ConstantRange Ranges::of(Value *V, Instruction &At) { return Known->range(V, At, 0); }

Fit Ranges::fit(Value *V, Instruction &At) {
  if (isa<UndefValue>(V))
    return {true, true};
  const Fit Whole = fitOf(of(V, At));
  if (!isa<PHINode, SelectInst>(V) || (Whole.Signed && Whole.Unsigned))
    return Whole;
  Fit Each{true, true};
  for (Value *Choice : choicesOf(V))
    if (auto *Definition = dyn_cast<Instruction>(Choice);
        !isa<UndefValue>(Choice) && (Each.Signed || Each.Unsigned))
      Each = Each & fitOf(of(Choice, Definition ? *Definition : At));
  return {Whole.Signed || Each.Signed, Whole.Unsigned || Each.Unsigned};
}

} // namespace vkcc
