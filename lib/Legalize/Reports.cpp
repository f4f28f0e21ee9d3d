#include "Legalize/Reports.h"

#include "IR/ArgumentWords.h"
#include "IR/Builtins.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"
#include "Legalize/Grid.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Support/xxhash.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

bool hasLoop(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return !BackEdges.empty() || any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    return Call && !Call->getCalledFunction()->isDeclaration() &&
           hasLoop(*Call->getCalledFunction());
  });
}

/// A driver with a cap counts the iterations of all loops together, and past it runs each loop
/// once, or twice where it has peeled an iteration.
Value *loopsAreCutShort(IRBuilderBase &B) {
  Value *Six = B.CreateSelect(callBuiltin(B, Builtin::OpaqueTrue, B.getInt1Ty()), B.getInt32(6),
                              B.getInt32(-1));
  Value *Count = buildDoWhile(B, B.getInt32(0), [&](Value *Done) {
    Value *Next = B.CreateAdd(Done, B.getInt32(1));
    return std::pair(Next, B.CreateICmpULT(Next, Six));
  });
  return B.CreateICmpNE(Count, B.getInt32(6));
}

/// Whether this invocation's failure is the first in the batch.
Value *claimReport(Program &P, IRBuilderBase &B) {
  return B.CreateIsNull(wordOfSlot(P, B, ReportSlot, B.getInt32(VKCC_REPORT_FAILED))
                            .call(B, Builtin::Update, B.getInt32Ty(),
                                  {B.getInt32(AtomicRMWInst::Or), B.getInt32(1)}));
}

/// `Operands` are those of Fail.
void writeReport(Program &P, IRBuilderBase &B, ArrayRef<Value *> Operands) {
  const auto Write = [&](unsigned Index, Value *V) {
    wordOfSlot(P, B, ReportSlot, B.getInt32(Index)).call(B, Builtin::Store, B.getVoidTy(), {V});
  };
  Write(VKCC_REPORT_KERNEL, callBuiltin(B, Builtin::ReportId, B.getInt32Ty()));
  Write(VKCC_REPORT_SITE, Operands.front());
  for (const unsigned Axis : {0, 1, 2})
    Write(VKCC_REPORT_INVOCATION + Axis, globalId(P, B, Axis));
  for (const auto [Index, Detail] : enumerate(Operands.drop_front()))
    Write(VKCC_REPORT_DETAIL + Index, Detail);
}

/// An invocation claims the report where it fails, since its end may make others fail. It fills the
/// report in at the exit, which keeps each site small.
class FailureLowering {
public:
  FailureLowering(Program &P, Function &Kernel)
      : P(P), Kernel(Kernel), Exit(unifyExits(Kernel)),
        B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {
    B.CreateStore(B.getFalse(), IsFirst = createLocal(Kernel, B.getInt1Ty()));
    for (AllocaInst *&Note : Notes)
      B.CreateStore(B.getInt32(0), Note = createLocal(Kernel, B.getInt32Ty()));
  }

  void run(ArrayRef<CallInst *> Failures, bool Loops) {
    const SmallPtrSet<const BasicBlock *, 8> Late = lateBlocks();
    for (CallInst *Failure : Failures) {
      claim(*Failure, Late.contains(Failure->getParent()));
      B.SetInsertPoint(Failure);
      for (const auto [Operand, Note] : zip(Failure->args(), Notes))
        B.CreateStore(Operand, Note);
      Failure->eraseFromParent();
    }
    B.SetInsertPoint(Exit->getTerminator());
    if (Loops)
      checkLoopCap();
    buildIf(B, B.CreateLoad(B.getInt1Ty(), IsFirst), [&] {
      writeReport(P, B, map_to_vector(Notes, [&](AllocaInst *Note) -> Value * {
                    return B.CreateLoad(B.getInt32Ty(), Note);
                  }));
    });
    promoteLocals(Kernel);
  }

private:
  /// A block that leaves a loop runs only once all lanes have left the loop. That is too late if
  /// the others go on exchanging values with the lane that failed.
  SmallPtrSet<const BasicBlock *, 8> lateBlocks() const {
    SmallPtrSet<const BasicBlock *, 8> Late;
    if (none_of(instructions(Kernel), isSubgroupOperation))
      return Late;
    const LoopInfo Loops((DominatorTree(Kernel)));
    for (const BasicBlock &Block : Kernel)
      if (const BasicBlock *Before = Block.getSinglePredecessor();
          Before && !Before->getSingleSuccessor() &&
          Loops.getLoopDepth(Before) > Loops.getLoopDepth(&Block))
        Late.insert(&Block);
    return Late;
  }

  void claim(CallInst &Failure, bool BeforeTheBranch) {
    const auto Claim = [&] { B.CreateStore(claimReport(P, B), IsFirst); };
    B.SetInsertPoint(&Failure);
    if (!BeforeTheBranch)
      return Claim();
    auto *Branch = cast<BranchInst>(Failure.getParent()->getSinglePredecessor()->getTerminator());
    B.SetInsertPoint(Branch);
    buildIf(B, B.CreateXor(Branch->getCondition(), Branch->getSuccessor(1) == Failure.getParent()),
            Claim);
  }

  void checkLoopCap() {
    abi::Site Cap;
    Cap.kind = abi::SiteKind::loop_cap;
    Cap.message = "the driver cut the kernel's loops short; give each invocation less work, or use "
                  "another driver";
    const unsigned Site = P.addSite(*B.GetInsertPoint(), std::move(Cap));
    P.info(Kernel).sites[Site].line = 0;
    Value *Known = specConstant(B, VKCC_SPEC_LOOPS_CAPPED, 0);
    Value *Asked = B.CreateOr(Known, specConstant(B, VKCC_SPEC_CHECK_LOOPS, 0));
    buildIf(B, B.CreateIsNotNull(Asked), [&] {
      buildIf(B, loopsAreCutShort(B), [&] {
        // The invocation's own failure may only be a consequence.
        B.CreateStore(B.getInt32(Site), Notes.front());
        Value *Before = B.CreateLoad(B.getInt1Ty(), IsFirst);
        B.CreateStore(B.CreateOr(Before, claimReport(P, B)), IsFirst);
      });
    });
  }

  Program &P;
  Function &Kernel;
  BasicBlock *Exit;
  IRBuilder<> B;
  AllocaInst *IsFirst = nullptr;
  /// The operands of Fail.
  std::array<AllocaInst *, 4> Notes{};
};

void lowerFailures(Program &P, Function &Kernel) {
  for (CallInst *Report : callsOf(Kernel, Builtin::Report)) {
    IRBuilder<> B(Report);
    buildIf(B, claimReport(P, B), [&] { writeReport(P, B, SmallVector<Value *>(Report->args())); });
    Report->eraseFromParent();
  }
  const SmallVector<CallInst *> Failures = callsOf(Kernel, Builtin::Fail);
  if (const bool Loops = hasLoop(Kernel); Loops || !Failures.empty())
    FailureLowering(P, Kernel).run(Failures, Loops);
}

/// Kernels with the same id have the same reports.
uint32_t reportId(const abi::Kernel &Info) {
  abi::Reflection Alone;
  Alone.kernels.push_back(Info);
  return xxh3_64bits(abi::to_json_text(Alone));
}

} // namespace

void checkDivisions(Program &P) {
  if (!P.Opts.CheckDivide)
    return;
  for (Function *Kernel : P.kernels())
    for (BinaryOperator *Division : collectBackwards<BinaryOperator>(*Kernel)) {
      if (!Division->isIntDivRem())
        continue;
      Type *Ty = Division->getType();
      Builder B(Division);
      const auto Equals = [&](unsigned Index, const APInt &Number) {
        return B.CreateICmpEQ(Division->getOperand(Index), ConstantInt::get(Ty, Number));
      };
      const auto Any = [&](Value *V) { return Ty->isVectorTy() ? B.CreateOrReduce(V) : V; };
      const unsigned Width = Ty->getScalarSizeInBits();
      Value *ByZero = Any(Equals(1, APInt::getZero(Width)));
      Value *Least = Equals(0, APInt::getSignedMinValue(Width));
      Value *Overflows = Any(B.CreateAnd(Least, Equals(1, APInt::getAllOnes(Width))));
      failIf(P, *Division, ByZero, abi::SiteKind::divide, "integer division by zero");
      if (is_contained({Instruction::SDiv, Instruction::SRem}, Division->getOpcode()))
        failIf(P, *Division, Overflows, abi::SiteKind::divide,
               "integer division overflows: the least value is divided by -1");
    }
}

void lowerReports(Program &P) {
  for (Function *Kernel : P.kernels()) {
    lowerFailures(P, *Kernel);
    abi::Kernel &Info = P.info(*Kernel);
    const SmallVector<CallInst *> Uses = callsOf(*Kernel, Builtin::ReportId);
    Info.reports = !Uses.empty();
    if (Uses.empty())
      Info.sites.clear();
    else
      Info.report_id = reportId(Info);
    for (CallInst *Use : Uses)
      replaceAndErase(*Use, ConstantInt::get(Use->getType(), Info.report_id));
  }
}

} // namespace vkcc
