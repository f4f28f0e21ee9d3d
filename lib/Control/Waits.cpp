#include "Control/Waits.h"

#include "Analysis/Origins.h"
#include "Control/Spins.h"
#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

abi::Waits waitsIn(const Loop &L, const Origins &From) {
  const bool Fenced = isFenced(L);
  abi::Waits Found = abi::Waits::never;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      const Value *Pointer = accessedPointer(I);
      if (!Pointer)
        continue;
      const SmallBitVector Set = From.of(Pointer);
      if (all_of(Set.set_bits(), [&](unsigned Index) { return From.all()[Index].Variable; }))
        continue;
      if (!onlyReads(I))
        return abi::Waits::never;
      if (polls(I, L, Fenced))
        Found = std::max(Found, I.isAtomic() || sizeOf(*I.getModule(), accessedType(I)) <= 4
                                    ? abi::Waits::for_words
                                    : abi::Waits::for_records);
    }
  return Found;
}

/// lavapipe 22 runs loops for the lanes that fill up a subgroup too. They read zeros, and write
/// nothing, not even a failure.
Value *isSpareLane(IRBuilderBase &B) {
  Value *Size = B.getInt32(1);
  for (const unsigned Axis : {0, 1, 2})
    Size = B.CreateMul(Size, specConstant(B, VKCC_SPEC_WORKGROUP_X + Axis, 1));
  // The driver takes the index for 0 if there is one invocation.
  Value *Beyond = B.getFalse();
  for (const Builtin Position : {Builtin::LocalIndex, Builtin::SubgroupLane})
    Beyond = B.CreateOr(B.CreateICmpUGE(callBuiltin(B, Position, B.getInt32Ty()), Size), Beyond);
  return B.CreateAnd(B.CreateIsNotNull(specConstant(B, VKCC_SPEC_LOOPS_CAPPED, 0)), Beyond);
}

/// Whether the runtime gives the device this block alone, of a grid that has more.
Value *runsAlone(IRBuilderBase &B) {
  Value *Own = B.getInt32(1);
  Value *Others = B.getInt32(0);
  for (const unsigned Axis : {0, 1, 2}) {
    Own =
        B.CreateOr(Own, callBuiltin(B, Builtin::DispatchSize, B.getInt32Ty(), {B.getInt32(Axis)}));
    Others = B.CreateOr(Others, pushWord(B, VKCC_PUSH_EXTRA_GROUPS + 4 * Axis));
  }
  return B.CreateAnd(B.CreateICmpEQ(Own, B.getInt32(1)), B.CreateIsNotNull(Others));
}

Value *anyHasFailed(IRBuilderBase &B) {
  Value *Report = callBuiltin(B, Builtin::ArgumentPointer, B.getPtrTy(), {B.getInt32(ReportSlot)});
  LoadInst *Failed = B.CreateLoad(B.getInt32Ty(),
                                  B.CreateConstGEP1_32(B.getInt32Ty(), Report, VKCC_REPORT_FAILED));
  Failed->setAtomic(AtomicOrdering::Monotonic);
  return B.CreateIsNotNull(Failed);
}

/// Only the first failure is reported, so the message is for the block that runs alone.
void giveUpWhenHopeless(Program &P, BasicBlock &Header) {
  // It looks for failures seldom, since a short wait must stay fast.
  constexpr unsigned PollsPerLook = 1 << 10, MostPolls = 1 << 24;
  Function &Kernel = *Header.getParent();
  IRBuilder<> B(Header.getTerminator());
  AllocaInst *Polls = createLocal(Kernel, B.getInt32Ty());
  new StoreInst(B.getInt32(0), Polls, std::next(Polls->getIterator()));
  AllocaInst *Hopeless = createLocal(Kernel, B.getInt1Ty());
  Value *Count = B.CreateAdd(B.CreateLoad(B.getInt32Ty(), Polls), B.getInt32(1));
  B.CreateStore(Count, Polls);
  B.CreateStore(isSpareLane(B), Hopeless);
  buildIf(B, B.CreateIsNull(B.CreateAnd(Count, PollsPerLook - 1)), [&] {
    Value *TooLong = B.CreateAnd(runsAlone(B), B.CreateICmpEQ(Count, B.getInt32(MostPolls)));
    B.CreateStore(B.CreateOr(TooLong, anyHasFailed(B)), Hopeless);
  });
  failIf(P, *B.GetInsertPoint(), B.CreateLoad(B.getInt1Ty(), Hopeless), abi::SiteKind::trap,
         "a block waits for a later one, and this device must run them one at a time; split the "
         "kernel where it waits");
}

void describe(Program &P, Function &Kernel) {
  removeUnreachableBlocks(Kernel);
  expandConstantExpressions(Kernel);
  const Origins From(Kernel);
  const LoopInfo Loops((DominatorTree(Kernel)));
  SmallVector<BasicBlock *> Headers;
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    if (const abi::Waits Own = waitsIn(*L, From); Own != abi::Waits::never) {
      P.info(Kernel).waits = std::max(P.info(Kernel).waits, Own);
      Headers.push_back(L->getHeader());
    }
  }
  for (BasicBlock *Header : Headers)
    giveUpWhenHopeless(P, *Header);
  if (!Headers.empty())
    promoteLocals(Kernel);
}

} // namespace

void describeWaits(Program &P) {
  for (Function *Kernel : P.kernels())
    if (P.Opts.Cuda && mayPoll(*Kernel))
      describe(P, *Kernel);
}

} // namespace vkcc
