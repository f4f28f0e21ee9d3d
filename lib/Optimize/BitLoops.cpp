#include "Optimize/BitLoops.h"

#include "IR/Rewrite.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/Transforms/Utils/Local.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

/// A loop that goes on while `Bits` is at least 2^`Least`.
struct BitLoop {
  BasicBlock *Before;
  BasicBlock *Latch;
  PHINode *Bits;
  unsigned Least;
  bool Signed;
  /// Whether each round drops the last bit, and not the last one that is set.
  bool Shifts;
  /// The other phis, each with what it gains in a round, or with null if that is the last bit.
  SmallVector<std::pair<PHINode *, Value *>> Counters{};
};

bool onlyComputes(const BasicBlock *Block) {
  return none_of(*Block, [](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    return I.mayHaveSideEffects() || (Call && Call->isConvergent());
  });
}

bool findCounters(const Loop &L, BitLoop &Found) {
  const auto Bits = m_CombineOr(m_Specific(Found.Bits), m_Trunc(m_Specific(Found.Bits)));
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (&Phi == Found.Bits)
      continue;
    Value *Gain = nullptr;
    if (!match(Phi.getIncomingValueForBlock(Found.Latch), m_c_Add(m_Specific(&Phi), m_Value(Gain))))
      return false;
    if (Found.Shifts && match(Gain, m_ZExtOrSelf(m_And(Bits, m_One()))))
      Gain = nullptr;
    else if (!L.isLoopInvariant(Gain) || !Phi.getType()->isIntegerTy())
      return false;
    Found.Counters.emplace_back(&Phi, Gain);
  }
  return true;
}

std::optional<BitLoop> recognize(const Loop &L) {
  BasicBlock *Header = L.getHeader();
  BasicBlock *Latch = L.getLoopLatch();
  CmpPredicate How;
  Value *Tested = nullptr;
  const APInt *Bound = nullptr;
  BasicBlock *IfTrue = nullptr;
  if (!Latch || !L.getLoopPredecessor() || L.getExitingBlock() != Header || !L.isInnermost() ||
      !match(Header->getTerminator(), m_Br(m_ICmp(How, m_Value(Tested), m_APInt(Bound)),
                                           m_BasicBlock(IfTrue), m_BasicBlock())))
    return std::nullopt;
  // A test that the half is not zero is one that the whole is at least two.
  const bool TestsHalf =
      CmpInst::isEquality(How) && Bound->isZero() && match(Tested, m_Shr(m_Value(), m_One()));
  auto *Bits = dyn_cast<PHINode>(TestsHalf ? cast<User>(Tested)->getOperand(0) : Tested);
  if (!Bits || Bits->getParent() != Header || Bound->getBitWidth() < 8 ||
      Bound->getBitWidth() > 64 || !all_of(L.blocks(), onlyComputes))
    return std::nullopt;

  const ConstantRange Holds = ConstantRange::makeExactICmpRegion(How, *Bound);
  const ConstantRange Stays = L.contains(IfTrue) ? Holds : Holds.inverse();
  const bool Signed = Stays.getUpper().isSignMask();
  // With an arithmetic shift, a negative number leaves at once or never.
  Value *Next = Bits->getIncomingValueForBlock(Latch);
  const bool Shifts = match(Next, m_Shr(m_Specific(Bits), m_One()));
  const bool Clears = match(Next, m_c_And(m_Specific(Bits), m_Add(m_Specific(Bits), m_AllOnes())));
  const unsigned Least = Stays.getLower().logBase2() + TestsHalf;
  if (!Stays.getLower().isPowerOf2() || !(Signed || Stays.getUpper().isZero()) ||
      !(Shifts || (Clears && Least == 0)))
    return std::nullopt;
  BitLoop Found{L.getLoopPredecessor(), Latch, Bits, Least, Signed, Shifts};
  return findCounters(L, Found) ? std::optional(Found) : std::nullopt;
}

/// What is left is the loop's last round.
void replace(const BitLoop &L) {
  BasicBlock *Header = L.Bits->getParent();
  Builder B(&*Header->getFirstInsertionPt());
  Type *Ty = L.Bits->getType();
  Value *Zero = ConstantInt::get(Ty, 0);
  const auto Number = [&](unsigned N) { return ConstantInt::get(Ty, N); };
  const auto Ones = [&](Value *V) { return B.CreateUnaryIntrinsic(Intrinsic::ctpop, V); };

  Value *First = B.CreateFreeze(L.Bits->getIncomingValueForBlock(L.Before));
  Value *Positive = L.Signed ? B.CreateBinaryIntrinsic(Intrinsic::smax, First, Zero) : First;
  Value *Rounds = Ones(Positive);
  if (L.Shifts)
    Rounds =
        B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Number(Ty->getIntegerBitWidth() - L.Least),
                                B.CreateBinaryIntrinsic(Intrinsic::ctlz, Positive, B.getFalse()));
  Value *Last = L.Least != 0 ? B.CreateLShr(First, Rounds) : B.CreateSub(First, Positive);
  for (const auto &[Phi, Gain] : L.Counters) {
    Value *Times =
        B.CreateZExtOrTrunc(Gain ? Rounds : B.CreateSub(Ones(First), Ones(Last)), Phi->getType());
    Phi->replaceAllUsesWith(B.CreateAdd(Phi->getIncomingValueForBlock(L.Before),
                                        Gain ? B.CreateMul(Times, B.CreateFreeze(Gain)) : Times));
  }
  L.Bits->replaceAllUsesWith(Last);
}

} // namespace

void replaceBitLoops(Program &P) {
  if (P.Opts.OptLevel == 0)
    return;
  for (Function *Kernel : P.kernels()) {
    const LoopInfo Loops((DominatorTree(*Kernel)));
    bool Replaced = false;
    for (const Loop *L : Loops.getLoopsInPreorder())
      if (const std::optional<BitLoop> Found = recognize(*L)) {
        replace(*Found);
        auto *Branch = cast<BranchInst>(L->getHeader()->getTerminator());
        Branch->setCondition(
            ConstantInt::getBool(P.M.getContext(), !L->contains(Branch->getSuccessor(0))));
        Replaced = true;
      }
    if (!Replaced)
      continue;
    // This folds the branches too.
    removeUnreachableBlocks(*Kernel);
    removeDeadCode(*Kernel);
  }
}

} // namespace vkcc
