// Gives each 64-bit value a 32-bit twin, and switches the observers to the twins as IntegerRules.h
// says. The 64-bit code stays for whatever still uses it, such as the checks, and is often dead.
#include "Narrowing/IntegerChecks.h"
#include "Narrowing/IntegerMemory.h"
#include "Narrowing/IntegerRules.h"
#include "Narrowing/Limits.h"
#include "Narrowing/Steps.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

class IntegerNarrower {
public:
  IntegerNarrower(Narrowing &N, Function &Kernel) : N(N), Kernel(Kernel) {}

  void run() {
    checkConstants(N, Kernel);
    const DenseSet<const Value *> NearLimits = traceLimits(N, Kernel);
    SmallVector<Instruction *> Code;
    for (BasicBlock *Block : ReversePostOrderTraversal(&Kernel))
      for (Instruction &I : *Block)
        if (I.hasMetadata(SourceMetadata))
          Code.push_back(&I);
    {
      Ranges Known(Kernel);
      checkWidths(N, Kernel, Known);
      for (Instruction *I : Code) {
        if (I->isShift() && isLong(I) && !isSignTest(*I) && !isShortShift(*I, Known))
          LongShifts.insert(I);
        if (const std::optional<Plan> How = planObserver(N, *I, Known, NearLimits.contains(I)))
          Plans[I] = *How;
      }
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
      // An index that is in bounds fits, as a narrowed kernel's buffers are smaller than 4 GiB.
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
    // An observer that comes here stays wide.
    if (!isa<BinaryOperator>(I) || observesUnsigned(I))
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
    if (How.Checked && N.P.Opts.NarrowChecks)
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
    if (storesLimits(N, I, How.Unsigned))
      return B.CreateICmpEQ(I.getOperand(0),
                            decodeLimits(B, observe(B, I, How.Unsigned), How.Unsigned));
    Value *All = B.getTrue();
    for (Value *Operand : observed(I))
      All = B.CreateAnd(B.CreateICmpEQ(Operand, extend(B, low(Operand), How.Unsigned)), All);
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
      return storesLimits(N, I, Unsigned) ? encodeLimits(B, I.getOperand(0), X, Unsigned) : X;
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
    if (How.Checked && N.P.Opts.NarrowChecks) {
      B.SetInsertPoint(Compare.getParent(), std::next(Compare.getIterator()));
      check(B, B.CreateICmpEQ(&Compare, Narrow));
    }
  }

  Narrowing &N;
  Function &Kernel;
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
