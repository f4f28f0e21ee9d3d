#include "Legalize/Reports.h"

#include "Legalize/Grid.h"
#include "Memory/Arguments.h"
#include "Support/Rewire.h"
#include "Support/Rewrite.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Support/xxhash.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

constexpr uint32_t NoSite = UINT32_MAX;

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

void writeFailure(Program &P, IRBuilderBase &B, ArrayRef<AllocaInst *> Notes) {
  Type *Word = B.getInt32Ty();
  const auto At = [&](unsigned Index) { return wordOfSlot(P, B, ReportSlot, B.getInt32(Index)); };
  const auto Write = [&](unsigned Index, Value *V) {
    At(Index).call(B, Builtin::Store, B.getVoidTy(), {V});
  };
  Value *Earlier =
      At(VKCC_REPORT_FAILED)
          .call(B, Builtin::Update, Word, {B.getInt32(AtomicRMWInst::Or), B.getInt32(1)});
  buildIf(B, B.CreateIsNull(Earlier), [&] {
    Write(VKCC_REPORT_KERNEL, callBuiltin(B, Builtin::ReportId, Word));
    Write(VKCC_REPORT_SITE, B.CreateLoad(Word, Notes.front()));
    for (const unsigned Axis : {0, 1, 2})
      Write(VKCC_REPORT_INVOCATION + Axis, globalId(P, B, Axis));
    for (const auto [Index, Detail] : enumerate(Notes.drop_front()))
      Write(VKCC_REPORT_DETAIL + Index, B.CreateLoad(Word, Detail));
  });
}

void lowerFailures(Program &P, Function &Kernel) {
  const SmallVector<CallInst *> Failures = callsOf(Kernel, Builtin::Fail);
  const bool Loops = hasLoop(Kernel);
  if (Failures.empty() && !Loops)
    return;
  BasicBlock *Exit = unifyExits(Kernel);
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  // The operands of Fail.
  std::array<AllocaInst *, 4> Notes{};
  for (AllocaInst *&Note : Notes)
    B.CreateStore(B.getInt32(NoSite), Note = createLocal(Kernel, B.getInt32Ty()));
  for (CallInst *Failure : Failures) {
    B.SetInsertPoint(Failure);
    for (const auto [Operand, Note] : zip(Failure->args(), Notes))
      B.CreateStore(Operand, Note);
    Failure->eraseFromParent();
  }

  B.SetInsertPoint(Exit->getTerminator());
  if (Loops) {
    abi::Site Cap;
    Cap.kind = abi::SiteKind::loop_cap;
    Cap.message = "the driver cut the kernel's loops short; give each invocation less work, or use "
                  "another driver";
    const unsigned Site = P.addSite(*Exit->getTerminator(), std::move(Cap));
    P.info(Kernel).sites[Site].line = 0;
    // Any other failure may only be a consequence.
    buildIf(B, B.CreateIsNotNull(specConstant(B, VKCC_SPEC_LOOPS_CAPPED, 0)), [&] {
      buildIf(B, loopsAreCutShort(B), [&] { B.CreateStore(B.getInt32(Site), Notes.front()); });
    });
  }
  buildIf(B, B.CreateICmpNE(B.CreateLoad(B.getInt32Ty(), Notes.front()), B.getInt32(NoSite)),
          [&] { writeFailure(P, B, Notes); });
  promoteLocals(Kernel);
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
