#include "Control/Warps.h"

#include "Control/PairWarps.h"
#include "Control/RecomputeShuffles.h"
#include "Control/Spins.h"
#include "Control/WrapCounters.h"
#include "Control/Yields.h"
#include "IR/Access.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

bool isVolatileShared(const Instruction &I) {
  using enum Builtin;
  // A store to part of a word is an update, or an atomic load and then a loop of exchanges.
  if (!is_contained({Load, Store, Update, AtomicLoad}, builtinOf(&I)))
    return false;
  const Access Where = Access::of(cast<CallInst>(I));
  return Where.isVolatile() && (Where.isIn(Space::Shared) || Where.isIn(Space::DynamicShared));
}

/// The instruction that follows the whole of a store.
Instruction &afterStore(Instruction &First) {
  if (builtinOf(&First) != Builtin::AtomicLoad)
    return *First.getNextNode();
  BasicBlock *Exchanges = First.getParent()->getSingleSuccessor();
  return *Exchanges->getTerminator()->getSuccessor(1)->getFirstInsertionPt();
}

/// Separates each run of loads, and each store, from the next.
void syncVolatiles(Function &Kernel) {
  enum class Last : uint8_t { Other, Load, Sync };
  for (BasicBlock &Block : Kernel) {
    Last Before = Last::Other;
    for (Instruction &I : make_early_inc_range(Block)) {
      if (!isVolatileShared(I)) {
        Before = I.mayWriteToMemory() ? Last::Other : Before;
        continue;
      }
      const bool Stores = builtinOf(&I) != Builtin::Load;
      MDNode *Mark = MDNode::get(I.getContext(), {});
      if (Before == Last::Other || (Stores && Before == Last::Load))
        syncWarpBefore(I)->setMetadata(SharedOnlyMetadata, Mark);
      if (Stores)
        syncWarpBefore(afterStore(I))->setMetadata(SharedOnlyMetadata, Mark);
      Before = Stores ? Last::Sync : Last::Load;
    }
  }
}

Value *useSubgroup(CallInst &Call) {
  IRBuilder<> B(&Call);
  Type *Word = B.getInt32Ty();
  if (builtinOf(&Call) == Builtin::WarpSync) {
    callBuiltin(B, Builtin::SubgroupBarrier, B.getVoidTy())->copyMetadata(Call);
    return nullptr;
  }

  // The lane at which a second warp starts, or 0. On a CPU, tests split a narrower subgroup.
  Value *Half = B.CreateLShr(callBuiltin(B, Builtin::SubgroupSize, Word), 1);
  Value *Second = B.CreateMul(Half, specConstant(B, VKCC_SPEC_TWO_WARPS, 0));
  Value *First = B.CreateAnd(callBuiltin(B, Builtin::SubgroupLane, Word), Second);
  Value *Own = Call.getArgOperand(0);
  if (builtinOf(&Call) == Builtin::WarpShuffle)
    return callBuiltin(B, Builtin::SubgroupShuffle, Call.getType(),
                       {Own, B.CreateOr(First, Call.getArgOperand(1))});

  Value *Low = callBuiltin(B, Builtin::SubgroupBallot, Word, {Own, B.getInt32(0)});
  Value *High = callBuiltin(B, Builtin::SubgroupBallot, Word, {Own, B.getInt32(1)});
  Value *Both = B.CreateSelect(B.CreateICmpULT(First, B.getInt32(WarpSize)), Low, High);
  Value *FromOwn = B.CreateLShr(Both, B.CreateAnd(First, WarpSize - 1));
  return B.CreateAnd(FromOwn,
                     B.CreateLShr(B.getInt32(-1), B.CreateAnd(B.CreateNeg(Second), WarpSize - 1)));
}

/// Leaves a ballot only the lanes in its mask.
void applyMask(CallInst &Ballot) {
  Builder B(Ballot.getNextNode());
  Value *Mask = Ballot.getArgOperand(1);
  Value *Wanted = B.CreateSelect(B.CreateIsNull(Mask), B.getInt32(-1), Mask);
  const SmallVector<Use *> Uses(make_pointer_range(Ballot.uses()));
  Value *Masked = B.CreateAnd(&Ballot, Wanted);
  for (Use *Each : Uses)
    Each->set(Masked);
}

/// Returns whether lanes may come to different operations.
bool addNativeVersion(Program &P, Function &Kernel, bool Spins) {
  Function &Native = addVersion(P, Kernel, Trait::NativeWarps);
  if (Spins)
    Native.addFnAttr(WholeWarpsAttribute);
  for (CallInst *Yield : callsOf(Native, Builtin::Yield))
    replaceAndErase(*Yield, Yield->getArgOperand(0));
  const bool Split = pairWarpOperations(Native);
  for (CallInst *Call : collect<CallInst>(Native))
    if (isWarpOperation(*Call))
      replaceAndErase(*Call, useSubgroup(*Call));
  return Split;
}

} // namespace

CallInst *syncWarpBefore(Instruction &I) {
  IRBuilder<> B(&I);
  return callBuiltin(B, Builtin::WarpSync, B.getVoidTy(), {B.getInt32(0)});
}

void lowerWarps(Program &P) {
  for (Function *Kernel : P.kernels()) {
    if (P.Opts.Cuda)
      syncVolatiles(*Kernel);
    const bool Yields = !callsOf(*Kernel, Builtin::Yield).empty();
    const bool Spins = Yields || Kernel->hasFnAttribute(SpinsAttribute);
    if (!Spins && none_of(instructions(*Kernel), isWarpOperation)) {
      if (hasWrappingCounters(*Kernel))
        addVersion(P, *Kernel, Trait::NativeWarps);
      continue;
    }
    if (hasTrait(*Kernel, Trait::NativeMatrices))
      recomputeShuffles(*Kernel);
    for (CallInst *Ballot : callsOf(*Kernel, Builtin::WarpBallot))
      applyMask(*Ballot);
    bool Split = Yields;
    if (!Yields || !mayWaitForOwnWarp(*Kernel))
      Split |= addNativeVersion(P, *Kernel, Spins);
    // Beside the cost of emulation, those versions would gain little.
    if (hasTrait(*Kernel, Trait::Apart) || hasTrait(*Kernel, Trait::NativeMatrices))
      eraseVersion(P, *Kernel);
    else
      emulateWarps(*Kernel, Split);
  }
  for (Function *Kernel : P.kernels())
    for (CallInst *Hint : callsOf(*Kernel, Builtin::SameInMask))
      replaceAndErase(*Hint, Hint->getArgOperand(0));
}

} // namespace vkcc
