#include "Control/WarpUniformity.h"

#include "Control/Warps.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

using namespace PatternMatch;

constexpr unsigned LaneBits = 5;
static_assert(1U << LaneBits == WarpSize);
constexpr unsigned MaxDepth = 8;
/// Each round finds what follows from the last one's findings.
constexpr unsigned MaxRounds = 3;

bool isRowWidth(const Value *V) {
  return builtinOf(V) == Builtin::SpecConstant &&
         constantOperand<unsigned>(*cast<CallInst>(V), 0) == VKCC_SPEC_WORKGROUP_X;
}

/// In a block of whole rows.
bool isMultipleOfWarp(const Value *V, const DataLayout &Layout, unsigned Depth = 0) {
  if (isRowWidth(V) || computeKnownBits(V, Layout).countMinTrailingZeros() >= LaneBits)
    return true;
  const auto *I = dyn_cast<Instruction>(V);
  const auto Is = [&](const Value *Part) { return isMultipleOfWarp(Part, Layout, Depth + 1); };
  if (!I || Depth == MaxDepth)
    return false;
  if (I->getOpcode() == Instruction::Mul)
    return any_of(I->operand_values(), Is);
  return (isa<ZExtInst, SExtInst>(I) || I->getOpcode() == Instruction::Add) &&
         all_of(I->operand_values(), Is);
}

/// Whether `V` is made of positions and sizes alone, and so is not negative in a grid that its type
/// can count.
bool isPosition(const Value *V, unsigned Depth = 0) {
  if (const auto *Number = dyn_cast<ConstantInt>(V))
    return !Number->isNegative();
  if (builtinOf(V) == Builtin::Push)
    return constantOperand<unsigned>(*cast<CallInst>(V), 0) < VKCC_PUSH_ARGUMENTS;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth)
    return false;
  if (is_contained({Builtin::LocalIndex, Builtin::DispatchGroup, Builtin::DispatchSize},
                   builtinOf(I)))
    return true;
  if (builtinOf(I) == Builtin::SpecConstant)
    return constantOperand<unsigned>(*cast<CallInst>(I), 0) <= VKCC_SPEC_WORKGROUP_Z;
  return is_contained<unsigned>({Instruction::Add, Instruction::Mul, Instruction::Shl,
                                 Instruction::UDiv, Instruction::URem, Instruction::Select},
                                I->getOpcode()) &&
         all_of(drop_begin(I->operand_values(), isa<SelectInst>(I)),
                [&](const Value *Part) { return isPosition(Part, Depth + 1); });
}

class Judge {
public:
  Judge(const Uniformity &Known, const LoopInfo &Loops) : Known(Known), Loops(Loops) {}

  bool isCollective(const Instruction &I) const {
    if (builtinOf(&I) == Builtin::WarpBallot)
      return match(I.getOperand(1), m_AllOnes());
    if (builtinOf(&I) == Builtin::WarpShuffle)
      return match(I.getOperand(2), m_AllOnes()) && !Known.isDivergent(I.getOperandUse(1));
    return builtinOf(&I) == Builtin::SameInMask;
  }

  /// Whether `I` leaves nothing of the lane's number in its first operand.
  bool dropsLane(const Instruction &I) const {
    if (!isa<BinaryOperator, ICmpInst>(I) || !I.getOperand(0)->getType()->isIntegerTy() ||
        Known.isDivergent(I.getOperandUse(1)) || !countsLanes(I.getOperand(0)))
      return false;
    Value *Other = I.getOperand(1);
    const APInt *C = nullptr;
    const bool Constant = match(Other, m_APInt(C));
    const bool Whole = isMultipleOfWarp(Other, I.getDataLayout());
    switch (I.getOpcode()) {
    case Instruction::LShr:
    case Instruction::AShr:
      return Constant && C->uge(LaneBits);
    case Instruction::And:
    case Instruction::UDiv:
      return Whole;
    case Instruction::SDiv:
      return Whole && isPosition(I.getOperand(0));
    case Instruction::ICmp: {
      const CmpInst::Predicate Test = cast<ICmpInst>(I).getPredicate();
      return ICmpInst::isLT(Test) || ICmpInst::isGE(Test)
                 ? Whole
                 : !ICmpInst::isEquality(Test) && Constant && C->countr_one() >= LaneBits;
    }
    default:
      return false;
    }
  }

private:
  /// Whether `V` is the lane's number plus a multiple of 32 that is the same in the warp.
  bool countsLanes(const Value *V, unsigned Depth = 0) const {
    const auto *I = dyn_cast<Instruction>(V);
    // Lanes may leave a loop with the values of different iterations.
    if (!I || Depth == MaxDepth || Loops.getLoopFor(I->getParent()))
      return builtinOf(V) == Builtin::LocalIndex;
    const auto Counts = [&](unsigned Index) {
      return countsLanes(I->getOperand(Index), Depth + 1);
    };
    const auto Whole = [&](unsigned Index) {
      return !Known.isDivergent(I->getOperandUse(Index)) &&
             isMultipleOfWarp(I->getOperand(Index), I->getDataLayout());
    };
    switch (I->getOpcode()) {
    case Instruction::ZExt:
    case Instruction::SExt:
      return Counts(0);
    case Instruction::URem:
      return Whole(1) && Counts(0);
    case Instruction::Add:
    case Instruction::Or:
      return (Whole(1) && Counts(0)) || (Whole(0) && Counts(1));
    case Instruction::Select:
      return !Known.isDivergent(I->getOperandUse(0)) && Counts(1) && Counts(2);
    default:
      return builtinOf(I) == Builtin::LocalIndex;
    }
  }

  const Uniformity &Known;
  const LoopInfo &Loops;
};

} // namespace

WarpUniformity::WarpUniformity(Function &Kernel, bool WholeRows) {
  const LoopInfo Loops((DominatorTree(Kernel)));
  Known.emplace(Kernel);
  for (unsigned Round = 0; Round != MaxRounds; ++Round) {
    const Judge Rules(*Known, Loops);
    const size_t Before = Same.size();
    for (const Instruction &I : instructions(Kernel))
      if (Rules.isCollective(I) || (WholeRows && Rules.dropsLane(I)))
        Same.insert(&I);
    if (Same.size() == Before)
      return;
    Known.emplace(Kernel, &Same);
  }
}

Value *hasWholeRows(IRBuilderBase &B) {
  return B.CreateIsNull(B.CreateAnd(specConstant(B, VKCC_SPEC_WORKGROUP_X, 1), WarpSize - 1));
}

} // namespace vkcc
