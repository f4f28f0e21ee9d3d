// The low 32 bits of a sum, a product or a bitwise operation depend only on the low 32 bits of the
// operands, so these can wrap around unnoticed, as `i--` does at the end of a loop. A value has to
// fit only where it is *observed*: compared, divided, shifted right, converted or stored. Those
// operations say themselves whether they are signed.
//
// So each 64-bit value gets a 32-bit twin, and observers switch to the twins. The 64-bit code stays
// for whatever still uses it, such as --check=overflow, and is usually dead.
#include "Narrowing/IntegerChecks.h"
#include "Narrowing/IntegerMemory.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

bool isLong(const Value *V) { return V->getType()->isIntegerTy(64); }

bool isReloaded(Value *V) {
  return any_of(choicesOf(V), [](const Value *Choice) {
    return isa<Instruction>(Choice) && cast<Instruction>(Choice)->hasMetadata(ReloadedMetadata);
  });
}

SmallVector<Value *> limitsAmong(Value *V) {
  SmallVector<Value *> Limits = choicesOf(V);
  erase_if(Limits, [](const Value *Choice) {
    return !isa<ConstantInt>(Choice) || !isUnsignedLimit(cast<ConstantInt>(Choice)->getSExtValue());
  });
  return Limits;
}

/// Whether `I` observes its 64-bit operands as unsigned, as signed, or not at all.
std::optional<bool> observesUnsigned(const Instruction &I) {
  if (I.getNumOperands() == 0 || !isLong(I.getOperand(0)))
    return std::nullopt;
  if (isFit(&I))
    return constantOperand<bool>(cast<CallInst>(I), 1);
  if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I))
    return !Extreme->isSigned();
  if (isSignTest(I) || match(&I, m_Intrinsic<Intrinsic::abs>()))
    return false;
  switch (I.getOpcode()) {
  case Instruction::UDiv:
  case Instruction::URem:
  case Instruction::LShr:
  case Instruction::UIToFP:
    return true;
  case Instruction::SDiv:
  case Instruction::SRem:
  case Instruction::AShr:
  case Instruction::SIToFP:
  case Instruction::Switch:
    return false;
  default:
    return std::nullopt;
  }
}

class IntegerNarrower {
public:
  IntegerNarrower(Narrowing &N, Function &Kernel) : N(N), Kernel(Kernel) {}

  void run() {
    translateConstants(N, Kernel);
    SmallVector<Instruction *> Code;
    for (BasicBlock *Block : ReversePostOrderTraversal(&Kernel))
      for (Instruction &I : *Block)
        if (I.hasMetadata(SourceMetadata))
          Code.push_back(&I);
    StoresLimit =
        N.HoldsUnsignedLimit || any_of(Code, [](Instruction *I) {
          return isFit(I) && *observesUnsigned(*I) && !limitsAmong(I->getOperand(0)).empty();
        });
    {
      Ranges Known(Kernel);
      checkWidths(N, Kernel, Known);
      for (Instruction *I : Code)
        plan(*I, Known);
    }
    if (N.Refused.contains(&Kernel))
      return;
    for (Instruction *I : Code)
      rewrite(*I);
    for (const auto &[Wide, Narrow] : Phis)
      for (const auto [Incoming, Block] : zip(Wide->incoming_values(), Wide->blocks()))
        Narrow->addIncoming(low(Incoming), Block);
    for (Instruction *Holds : reverse(Checks))
      failUnless(N, *Holds);
    removeDeadCode(Kernel);
  }

private:
  /// How an observer is narrowed.
  struct Plan {
    bool Unsigned = false;
    bool Checked = false;
    /// The operands of a comparison fit in different ways; `Unsigned` is about the first.
    bool Mixed = false;
    SmallVector<Value *, 0> Limits = {};
  };

  void doubt(Instruction &I) {
    warnOfWrap(N, I);
    Plans[&I].Checked = true;
  }

  /// `long(u)` is best taken as the number that `u` is, unless `u` may stand for UINT64_MAX.
  bool mayTakeAsUnsigned(ArrayRef<Value *> Operands) const {
    return !StoresLimit || none_of(Operands, isReloaded);
  }

  void plan(Instruction &I, Ranges &Known) {
    if (I.isShift() && isLong(&I) && !isSignTest(I) && !isShortShift(I, Known))
      LongShifts.insert(&I);
    if (isa<ICmpInst>(I) && isLong(I.getOperand(0)))
      return planComparison(cast<ICmpInst>(I), Known);
    if (isa<FPToSIInst, FPToUIInst>(I) && isLong(&I))
      return doubt(I);
    if (auto *GEP = dyn_cast<GetElementPtrInst>(&I);
        GEP && GEP->getNumIndices() == 1 && isLong(GEP->getOperand(1)) &&
        sizeOf(N.P.M, GEP->getSourceElementType()) == 1) {
      // A byte offset has 33 bits, so it stays wide unless its sign is known.
      if (const Fit Offset = Known.fit(GEP->getOperand(1), I); Offset.Signed || Offset.Unsigned)
        Plans[&I].Unsigned = !Offset.Signed;
      return;
    }
    const std::optional<bool> Unsigned = observesUnsigned(I);
    if (!Unsigned)
      return;
    const SmallVector<Value *> Operands = observed(I);
    Fit All{true, true, true};
    for (Value *Operand : Operands)
      All = All & Known.fit(Operand, I);
    if (const auto *Switch = dyn_cast<SwitchInst>(&I)) {
      if (any_of(Switch->cases(), [](const auto &Case) {
            return !Case.getCaseValue()->getValue().isSignedIntN(32);
          }))
        return; // stays wide
      All.Signed |= All.UnsignedOrLimit;
    }
    Plans[&I].Unsigned = *Unsigned;
    Plans[&I].Checked = I.getOpcode() == Instruction::SDiv;
    if (*Unsigned ? All.UnsignedOrLimit : All.Signed)
      return;
    if (!*Unsigned && All.Unsigned && !isFit(&I) && mayTakeAsUnsigned(Operands)) {
      Plans[&I].Unsigned = true;
      return;
    }
    for (Value *Operand : Operands) {
      const auto *Constant = dyn_cast<ConstantInt>(Operand);
      if (Constant && !narrowConstant(Constant->getSExtValue(), *Unsigned))
        refuseConstant(N, I, Constant->getValue(), *Unsigned);
      if (*Unsigned)
        append_range(Plans[&I].Limits, limitsAmong(Operand));
    }
    doubt(I);
  }

  static SmallVector<Value *> observed(Instruction &I) {
    if (isa<MinMaxIntrinsic>(I) || I.isIntDivRem())
      return {I.getOperand(0), I.getOperand(1)};
    return {I.getOperand(0)};
  }

  void planComparison(ICmpInst &Compare, Ranges &Known) {
    const std::array Operands{Compare.getOperand(0), Compare.getOperand(1)};
    const Fit Left = Known.fit(Operands[0], Compare);
    const Fit Right = Known.fit(Operands[1], Compare);
    const Fit Both = Left & Right;
    const bool Numbers = !Compare.isSigned() || mayTakeAsUnsigned(Operands);
    const bool Limits = !Compare.isSigned() && Both.UnsignedOrLimit;
    Plan &How = Plans[&Compare];
    How.Unsigned = !Compare.isSigned();
    if (Both.Signed || (Limits && any_of(Operands, isReloaded)))
      return;
    if (Numbers && (Left.Signed || Left.Unsigned) && (Right.Signed || Right.Unsigned)) {
      How.Mixed = !Both.Unsigned;
      How.Unsigned = Both.Unsigned || !Left.Signed;
      return;
    }
    How.Checked = true;
    if (Limits)
      return;
    for (Value *Operand : Operands)
      if (const auto *Constant = dyn_cast<ConstantInt>(Operand);
          Constant && !Compare.isEquality() &&
          !narrowConstant(Constant->getSExtValue(), How.Unsigned))
        refuseConstant(N, Compare, Constant->getValue(), How.Unsigned);
    warnOfWrap(N, Compare);
  }

  Value *low(Value *Wide) {
    if (Value *Known = Twins.lookup(Wide))
      return Known;
    Type *Word = Type::getInt32Ty(Kernel.getContext());
    auto *I = dyn_cast<Instruction>(Wide);
    if (!I)
      return ConstantExpr::getTrunc(cast<Constant>(Wide), Word);
    IRBuilder<> B(I->getParent(), *I->getInsertionPointAfterDef());
    B.SetCurrentDebugLocation(I->getDebugLoc());
    return Twins[Wide] = isa<SExtInst, ZExtInst>(I)
                             ? B.CreateIntCast(I->getOperand(0), Word, isa<SExtInst>(I))
                             : B.CreateTrunc(I, Word);
  }

  Value *extend(IRBuilderBase &B, Value *Narrow, bool Unsigned) {
    return B.CreateIntCast(Narrow, B.getInt64Ty(), !Unsigned);
  }

  void rewrite(Instruction &I) {
    IRBuilder<> B(&I);
    const auto Planned = Plans.find(&I);
    if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
      // An index that is in bounds fits, as a buffer is smaller than 4 GiB.
      if (Planned != Plans.end() || sizeOf(N.P.M, GEP->getSourceElementType()) != 1)
        narrowIndices(B, *GEP, Planned != Plans.end() && Planned->second.Unsigned);
    } else if (auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
      Bulk->setLength(extend(B, low(Bulk->getLength()), /*Unsigned=*/true));
    } else if (Planned != Plans.end()) {
      N.changed(I, Int64, "64-bit integer arithmetic");
      rewriteObserver(B, I, Plan(Planned->second));
    } else if (isa<TruncInst>(I) && isLong(I.getOperand(0)) &&
               I.getType()->getIntegerBitWidth() <= 32) {
      replaceAndErase(I, B.CreateTrunc(low(I.getOperand(0)), I.getType()));
    } else if (Value *Twin = isLong(&I) ? makeTwin(B, I) : nullptr) {
      N.changed(I, Int64, "64-bit integer arithmetic");
      Twins[&I] = Twin;
    }
  }

  void narrowIndices(IRBuilderBase &B, GetElementPtrInst &GEP, bool Unsigned) {
    for (auto Step = gep_type_begin(GEP); Use &Index : GEP.indices()) {
      const bool Bytes = !Step.isStruct() && sizeOf(N.P.M, Step.getIndexedType()) == 1;
      if (isLong(Index) && !isa<Constant, SExtInst, ZExtInst>(Index) &&
          (!Bytes || GEP.getNumIndices() == 1))
        Index = extend(B, low(Index), Unsigned);
      ++Step;
    }
  }

  Value *makeTwin(IRBuilderBase &B, Instruction &I) {
    if (auto *Phi = dyn_cast<PHINode>(&I))
      return Phis.emplace_back(Phi, B.CreatePHI(B.getInt32Ty(), 0, I.getName())).second;
    if (isa<SelectInst>(I)) {
      Value *Chosen = low(I.getOperand(1));
      return B.CreateSelect(I.getOperand(0), Chosen, low(I.getOperand(2)));
    }
    if (!isa<BinaryOperator>(I))
      return nullptr;
    Value *Left = low(I.getOperand(0));
    if (I.isShift())
      return shift(B, I, Instruction::Shl, Left);
    return B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), Left, low(I.getOperand(1)));
  }

  Value *shift(IRBuilderBase &B, Instruction &I, Instruction::BinaryOps Opcode, Value *X) {
    Value *By = low(I.getOperand(1));
    if (!LongShifts.contains(&I))
      return B.CreateBinOp(Opcode, X, By);
    Value *Half = B.CreateLShr(By, 1);
    return B.CreateBinOp(
        Opcode, B.CreateBinOp(Opcode, X, Half),
        B.CreateBinaryIntrinsic(Intrinsic::umin, B.CreateSub(By, Half), B.getInt32(31)));
  }

  void rewriteObserver(IRBuilderBase &B, Instruction &I, const Plan &How) {
    if (auto *Compare = dyn_cast<ICmpInst>(&I))
      return rewriteComparison(B, *Compare, How);
    if (How.Checked && N.P.Opts.CheckOverflow)
      check(B, operandsFit(B, I, How));
    if (auto *Switch = dyn_cast<SwitchInst>(&I)) {
      Switch->setCondition(low(Switch->getCondition()));
      for (auto Case : Switch->cases())
        Case.setValue(cast<ConstantInt>(low(Case.getCaseValue())));
      return;
    }
    Value *Narrow = observe(B, I, How.Unsigned);
    if (!isLong(&I))
      return replaceAndErase(I, Narrow);
    const bool Unsigned = How.Unsigned || isa<FPToUIInst>(I) ||
                          I.getOpcode() == Instruction::LShr ||
                          match(&I, m_Intrinsic<Intrinsic::abs>());
    Value *Wide = extend(B, Narrow, Unsigned);
    replaceAndErase(I, Wide);
  }

  /// Checks split blocks, so they come last.
  void check(IRBuilderBase &B, Value *Holds) {
    // A copy of a record may read members that have no value.
    Checks.push_back(cast<Instruction>(B.CreateFreeze(Holds)));
  }

  Value *operandsFit(IRBuilderBase &B, Instruction &I, const Plan &How) {
    if (isa<FPToSIInst, FPToUIInst>(I)) {
      Value *Real = I.getOperand(0);
      const auto Bound = [&](double Value) { return ConstantFP::get(Real->getType(), Value); };
      const bool Unsigned = isa<FPToUIInst>(I);
      Value *Below = B.CreateFCmpOLT(Real, Bound(Unsigned ? 0x1p32 : 0x1p31));
      return B.CreateAnd(Below, Unsigned ? B.CreateFCmpOGT(Real, Bound(-1))
                                         : B.CreateFCmpOGE(Real, Bound(-0x1p31)));
    }
    Value *All = B.getTrue();
    for (Value *Operand : observed(I)) {
      Value *Fits = B.CreateICmpEQ(Operand, extend(B, low(Operand), How.Unsigned));
      for (Value *Limit : How.Limits)
        Fits = B.CreateOr(Fits, B.CreateICmpEQ(Operand, Limit));
      All = B.CreateAnd(Fits, All);
    }
    // INT32_MIN / -1 is 2^31.
    if (I.isIntDivRem() && !How.Unsigned) {
      Value *Lowest = B.CreateICmpEQ(low(I.getOperand(0)), B.getInt32(INT32_MIN));
      All = B.CreateAnd(All, B.CreateNot(B.CreateAnd(
                                 Lowest, B.CreateICmpEQ(low(I.getOperand(1)), B.getInt32(-1)))));
    }
    return All;
  }

  Value *observe(IRBuilderBase &B, Instruction &I, bool Unsigned) {
    if (isa<FPToSIInst, FPToUIInst>(I))
      return B.CreateCast(cast<CastInst>(I).getOpcode(), I.getOperand(0), B.getInt32Ty());
    Value *X = low(I.getOperand(0));
    if (isFit(&I))
      return X;
    if (isa<SIToFPInst, UIToFPInst>(I))
      return Unsigned ? B.CreateUIToFP(X, I.getType()) : B.CreateSIToFP(X, I.getType());
    if (isSignTest(I))
      return Unsigned ? B.getInt32(0)
                      : B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), X, B.getInt32(31));
    if (match(&I, m_Intrinsic<Intrinsic::abs>()))
      return Unsigned ? X : B.CreateBinaryIntrinsic(Intrinsic::abs, X, B.getFalse());
    Value *Y = low(I.getOperand(1));
    if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I))
      return B.CreateBinaryIntrinsic(!Unsigned          ? Extreme->getIntrinsicID()
                                     : Extreme->isMin() ? Intrinsic::umin
                                                        : Intrinsic::umax,
                                     X, Y);
    if (I.isShift())
      return shift(B, I, Unsigned ? Instruction::LShr : Instruction::AShr, X);
    if (I.getOpcode() == Instruction::UDiv || I.getOpcode() == Instruction::SDiv)
      return Unsigned ? B.CreateUDiv(X, Y) : B.CreateSDiv(X, Y);
    return Unsigned ? B.CreateURem(X, Y) : B.CreateSRem(X, Y);
  }

  void rewriteComparison(IRBuilderBase &B, ICmpInst &Compare, const Plan &How) {
    Value *Left = low(Compare.getOperand(0));
    Value *Right = low(Compare.getOperand(1));
    if (How.Mixed) {
      Compare.setOperand(0, extend(B, Left, How.Unsigned));
      Compare.setOperand(1, extend(B, Right, !How.Unsigned));
      return;
    }
    Value *Narrow = B.CreateICmp(
        How.Unsigned ? Compare.getUnsignedPredicate() : Compare.getPredicate(), Left, Right);
    Compare.replaceAllUsesWith(Narrow);
    if (How.Checked && N.P.Opts.CheckOverflow) {
      B.SetInsertPoint(Compare.getParent(), std::next(Compare.getIterator()));
      check(B, B.CreateICmpEQ(&Compare, Narrow));
    }
  }

  Narrowing &N;
  Function &Kernel;
  bool StoresLimit = false;
  DenseMap<const Instruction *, Plan> Plans;
  SmallPtrSet<const Instruction *, 4> LongShifts;
  DenseMap<Value *, Value *> Twins;
  SmallVector<std::pair<PHINode *, PHINode *>> Phis;
  SmallVector<Instruction *> Checks;
};

} // namespace

void narrowIntegers(Narrowing &N, Function &Kernel) {
  narrowIntegerMemory(N, Kernel);
  IntegerNarrower(N, Kernel).run();
}

} // namespace vkcc
