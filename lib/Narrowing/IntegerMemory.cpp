#include "Narrowing/IntegerMemory.h"

#include "Analysis/Ranges.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/SROA.h"

namespace vkcc {
namespace {

using detail::op;

Value *fit(IRBuilderBase &B, Value *Wide, bool Unsigned) {
  return callBuiltin(B, Builtin::FitInteger, B.getInt32Ty(), {Wide, B.getInt1(Unsigned)});
}

/// Opaque until `Widener` has run, or comparisons with UINT64_MAX would fold.
Value *widen(IRBuilderBase &B, Value *Stored, bool Unsigned) {
  return callBuiltin(B, Builtin::WidenInteger, B.getInt64Ty(), {Stored, B.getInt1(Unsigned)});
}

/// The operations whose result is one of their operands are all the same here.
op operationOf(const AtomicRMWInst &Update) {
  using enum AtomicRMWInst::BinOp;
  static const std::map<AtomicRMWInst::BinOp, op> Computing{
      {Add, op::add}, {Sub, op::sub}, {And, op::bit_and}, {Or, op::bit_or}, {Xor, op::bit_xor}};
  const auto Found = Computing.find(Update.getOperation());
  return Found == Computing.end() ? op::exchange : Found->second;
}

std::optional<Instruction::BinaryOps> opcodeOf(op Operation) {
  static const std::map<op, Instruction::BinaryOps> Computing{{op::add, Instruction::Add},
                                                              {op::sub, Instruction::Sub},
                                                              {op::bit_and, Instruction::And},
                                                              {op::bit_or, Instruction::Or},
                                                              {op::bit_xor, Instruction::Xor}};
  const auto Found = Computing.find(Operation);
  return Found == Computing.end() ? std::nullopt : std::optional(Found->second);
}

class AccessNarrower {
public:
  explicit AccessNarrower(Narrowing &N) : N(N) {}

  Value *narrow(Instruction &I) {
    if (I.hasMetadata(ExactMetadata) || I.hasMetadata(SavedMetadata))
      return nullptr;
    IRBuilder<> B(&I);
    const bool Unsigned = I.hasMetadata(UnsignedMetadata);
    const Builtin Which = builtinOf(&I);
    if (isa<LoadInst>(I) && isLong(&I))
      return widen(B, copy(B, I, B.getInt32Ty(), {}), Unsigned);
    if (isa<StoreInst>(I) && isLong(I.getOperand(0)))
      return copy(B, I, I.getType(), {{0, fit(B, I.getOperand(0), Unsigned)}});
    if (auto *Atomic = dyn_cast<AtomicRMWInst>(&I); Atomic && isLong(&I)) {
      return update(B, I.getOperand(1), Unsigned, operationOf(*Atomic),
                    [&](Value *Operand) { return copy(B, I, B.getInt32Ty(), {{1, Operand}}); });
    }
    if (isa<AtomicCmpXchgInst>(I) && isLong(I.getOperand(1))) {
      Value *Expected = fit(B, I.getOperand(1), Unsigned);
      Value *Pair = copy(B, I, StructType::get(B.getInt32Ty(), B.getInt1Ty()),
                         {{1, Expected}, {2, fit(B, I.getOperand(2), Unsigned)}});
      Value *Old = B.CreateInsertValue(PoisonValue::get(I.getType()),
                                       widen(B, B.CreateExtractValue(Pair, 0), Unsigned), 0);
      return B.CreateInsertValue(Old, B.CreateExtractValue(Pair, 1), 1);
    }
    if (!is_contained({Builtin::None, Builtin::MarkUnsigned, Builtin::WidenInteger}, Which) &&
        isLong(&I))
      return narrowBuiltin(B, cast<CallInst>(I), Which);
    return nullptr;
  }

  /// Checks split blocks, so they come last.
  void addChecks() {
    for (const auto &[Old, Operand, Opcode, Unsigned] : Updates) {
      IRBuilder<> B(Old->getNextNode());
      Value *Stored = B.CreateBinOp(Opcode, Old, exact(B.CreateTrunc(Operand, B.getInt32Ty())));
      Value *Exact = exact(B.CreateBinOp(Opcode, widen(B, Old, Unsigned), Operand));
      failUnless(N, *cast<Instruction>(exact(B.CreateICmpEQ(widen(B, Stored, Unsigned), Exact))));
    }
    // A negative number and an unsigned one with the top bit set have different high halves.
    for (Instruction *Access : SignPuns) {
      IRBuilder<> B(Access->getNextNode());
      Value *Bits = B.getInt32(0);
      for (Value *Each :
           concat<Value *const>(to_vector(Access->operand_values()), SmallVector<Value *>{Access}))
        if (Each->getType()->isIntegerTy(32) && (Each == Access || isFit(Each)))
          Bits = B.CreateOr(Each, Bits);
      if (auto *Holds = dyn_cast<Instruction>(B.CreateIsNotNeg(Bits)))
        failUnless(N, *Holds);
    }
  }

private:
  Instruction *copy(IRBuilderBase &B, Instruction &Wide, Type *Ty,
                    ArrayRef<std::pair<unsigned, Value *>> Operands) {
    N.changed(Wide, Int64, "a 64-bit integer in memory");
    Instruction *New = Wide.clone();
    New->mutateType(Ty);
    New->setMetadata(LLVMContext::MD_range, nullptr);
    for (const auto &[Index, Operand] : Operands)
      New->setOperand(Index, Operand);
    if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(New))
      Exchange->setAlignment(Align(4));
    if (Wide.hasMetadata(SignPunMetadata))
      SignPuns.push_back(New);
    return B.Insert(New);
  }

  /// An atomic sum is right modulo 2^32, and it is the sum that has to fit.
  Value *update(IRBuilderBase &B, Value *Operand, bool Unsigned, op Operation,
                function_ref<Instruction *(Value *)> Build) {
    const bool IsSum = Operation == op::add || Operation == op::sub;
    const bool Masks = Operation == op::bit_and && Unsigned;
    Instruction *Old =
        Build(IsSum || Masks ? B.CreateTrunc(Operand, B.getInt32Ty()) : fit(B, Operand, Unsigned));
    const auto *Constant = dyn_cast<ConstantInt>(Operand);
    if (IsSum && Constant && !isInt<33>(Constant->getSExtValue()))
      N.refuse(*Old, Int64,
               "the constant " + Twine(Constant->getSExtValue()) + " does not fit 32 bits");
    if (IsSum)
      warnOfWrap(N, *Old);
    if (const auto Opcode = opcodeOf(Operation))
      Updates.push_back({Old, Operand, *Opcode, Unsigned});
    return widen(B, Old, Unsigned);
  }

  Value *narrowBuiltin(IRBuilderBase &B, CallInst &Call, Builtin Which) {
    N.changed(Call, Int64, "a 64-bit integer that invocations share");
    SmallVector<Value *> Arguments(Call.args());
    bool Unsigned = false;
    for (Value *&Argument : Arguments)
      if (builtinOf(Argument) == Builtin::MarkUnsigned) {
        Unsigned = true;
        Argument = cast<CallInst>(Argument)->getArgOperand(0);
      }
    if (Which == Builtin::Atomic)
      return update(B, Arguments[2], Unsigned, constantOperand<op>(Call, 0), [&](Value *Operand) {
        return narrowCall(B, Call, {Arguments[0], Arguments[1], Operand});
      });
    for (Value *&Argument : Arguments)
      if (isLong(Argument))
        Argument = fit(B, Argument, Unsigned);
    return widen(B, narrowCall(B, Call, Arguments), Unsigned);
  }

  Instruction *narrowCall(IRBuilderBase &B, CallInst &Wide, ArrayRef<Value *> Arguments) {
    CallInst *New = callBuiltin(B, builtinOf(&Wide), B.getInt32Ty(), Arguments);
    if (Wide.hasMetadata(SignPunMetadata))
      SignPuns.push_back(New);
    return New;
  }

  struct Update {
    Instruction *Old;
    WeakTrackingVH Operand;
    Instruction::BinaryOps Opcode;
    bool Unsigned;
  };

  Narrowing &N;
  SmallVector<Update> Updates;
  SmallVector<Instruction *> SignPuns;
};

void splitLocals(Function &Kernel) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  SROAPass(SROAOptions::PreserveCFG).run(Kernel, Analyses);
  for (BasicBlock *Block : ReversePostOrderTraversal(&Kernel))
    for (Instruction &I : *Block)
      if (Value *Simple = I.use_empty() ? nullptr : simplifyInstruction(&I, Kernel.getDataLayout()))
        I.replaceAllUsesWith(Simple);
}

/// Replaces each `widen` by the value that was stored, where that is now known, or an extension.
class Widener {
public:
  void run(Function &Kernel) {
    for (CallInst *Mark : callsOf(Kernel, Builtin::MarkUnsigned))
      replaceAndErase(*Mark, Mark->getArgOperand(0));
    for (CallInst *Call : callsOf(Kernel, Builtin::WidenInteger))
      replaceAndErase(*Call, wide(Call->getArgOperand(0), constantOperand<bool>(*Call, 1), *Call));
  }

private:
  Value *wide(Value *Stored, bool Unsigned, Instruction &Before) {
    if (isFit(Stored))
      return cast<CallInst>(Stored)->getArgOperand(0);
    IRBuilder<> B(&Before);
    if (auto *Phi = dyn_cast<PHINode>(Stored)) {
      if (Value *Known = Phis.lookup({Phi, Unsigned}))
        return Known;
      PHINode *Wide = PHINode::Create(B.getInt64Ty(), 0, Phi->getName(), Phi->getIterator());
      tag(*Wide, SourceMetadata);
      Phis[{Phi, Unsigned}] = Wide;
      for (const auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks())) {
        const int Same = Wide->getBasicBlockIndex(Block);
        Wide->addIncoming(Same >= 0 ? Wide->getIncomingValue(Same)
                                    : wide(Incoming, Unsigned, *Block->getTerminator()),
                          Block);
      }
      return Wide;
    }
    // A constant may be the code of a limit, so it must not fold.
    Instruction *Extended = B.Insert(
        CastInst::Create(Unsigned ? Instruction::ZExt : Instruction::SExt, Stored, B.getInt64Ty()));
    tag(*Extended, LoadedMetadata);
    return Extended;
  }

  DenseMap<std::pair<Value *, unsigned>, Value *> Phis;
};

} // namespace

void warnOfWrap(Narrowing &N, const Instruction &At) {
  if (N.P.Opts.WarnWrap && !N.P.Opts.NarrowChecks && N.Warned.insert(At.getFunction()).second)
    N.P.Diags.warn(
        Warning::NarrowWrap, At,
        "a 64-bit integer in kernel '" + At.getFunction()->getName() +
            "' may wrap around at 32 bits under --int64=narrow; without "
            "-fno-narrow-checks it is reported when it does, and --int64=emulate is exact");
}

void failUnless(Narrowing &N, Instruction &Holds) {
  IRBuilder<> B(Holds.getNextNode());
  B.SetCurrentDebugLocation(Holds.getDebugLoc());
  Instruction *Place = cast<Instruction>(B.CreateFreeze(B.CreateNot(&Holds)));
  failIf(N.P, *Place, Place->getOperand(0), abi::SiteKind::overflow,
         "a 64-bit integer does not fit the 32 bits of --int64=narrow; compile with "
         "--int64=emulate");
}

void narrowIntegerMemory(Narrowing &N, Function &Kernel) {
  AccessNarrower Accesses(N);
  for (Instruction *I : collect(Kernel))
    if (Value *New = Accesses.narrow(*I))
      replaceAndErase(*I, New);
  if (N.P.Opts.NarrowChecks)
    Accesses.addChecks();
  for (Instruction &I : instructions(Kernel))
    if (!I.hasMetadata(ExactMetadata) &&
        (isLong(&I) || any_of(I.operand_values(), isLong) || I.getType()->isIntegerTy(128)))
      tag(I, SourceMetadata);
  splitLocals(Kernel);
  Widener().run(Kernel);
  removeDeadCode(Kernel);
}

} // namespace vkcc
