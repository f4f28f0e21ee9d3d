#include "Control/PairWarps.h"

#include "Control/Barriers.h"
#include "Control/Irreducible.h"
#include "Control/KeptValues.h"
#include "Control/PairingRegions.h"
#include "Control/Rounds.h"
#include "Control/WarpUniformity.h"
#include "Control/Warps.h"
#include "IR/Builtins.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

/// A mask of 0, or that of an `__activemask()` just before, names the lanes that are here anyway.
bool waitsForLanes(const CallInst &Call) {
  if (!isWarpOperation(Call) || match(maskOf(Call), m_Zero()))
    return false;
  const auto *Active = dyn_cast<CallInst>(maskOf(Call));
  return !Active || builtinOf(Active) != Builtin::WarpBallot || !match(maskOf(*Active), m_Zero()) ||
         Active->getParent() != Call.getParent();
}

class Pairer {
public:
  Pairer(Function &Kernel, const PairingRegion &Region)
      : Kernel(Kernel), Region(Region), B(Kernel.getContext()), Word(B.getInt32Ty()) {}

  /// `Stops` are the region's operations and barriers, in the kernel's order.
  void run(ArrayRef<BasicBlock *> Stops) {
    // A call's operands may be loaded before it, if an earlier region has kept them.
    const SmallVector<CallInst *> Calls = map_to_vector(Stops, [](BasicBlock *Stop) {
      return cast<CallInst>(Stop->getTerminator()->getPrevNode());
    });
    for (CallInst *Call : Calls)
      if (!Call->use_empty()) {
        B.SetInsertPoint(Call->getParent()->getSingleSuccessor()->begin());
        Call->replaceAllUsesWith(fromBits(B, Received.read(B), Call->getType()));
      }
    const KeptValues Kept(Kernel, Stops,
                          [&](BasicBlock *Block) { return Region.Blocks.contains(Block); });
    const SmallVector<AllocaInst *> Written = variablesWritten();
    const SmallVector<LoopNest> Nests = loopsAround(Stops);
    BasicBlock *Body = Region.Entry->splitBasicBlock(Region.Entry->getTerminator());
    BasicBlock *Round = newBlock("round");
    Meet = newBlock("meet");
    B.SetInsertPoint(Region.Entry->getTerminator());
    for (const PrivateWord &Each : {Next, Waiting, Kind, Mask, Offered, Source, Received})
      Each.write(B, B.getInt32(0));
    Present.write(B, activeLanes());
    // Lanes go round for a barrier in any case.
    if (Region.IdleInWholeRows &&
        all_of(Calls, [](CallInst *Call) { return isWarpOperation(*Call); }))
      Idle = hasWholeRows(B);
    Kept.start(B);
    Region.Entry->getTerminator()->setSuccessor(0, Round);

    const bool Syncs =
        any_of(Calls, [](const CallInst *Call) { return builtinOf(Call) == Builtin::WarpSync; });
    SmallVector<BasicBlock *> Afters;
    for (const auto [Index, Call] : enumerate(Calls)) {
      Afters.push_back(Call->getParent()->getSingleSuccessor());
      isWarpOperation(*Call) ? addOperation(*Call, Index, Kept)
                             : addBarrier(*Call, Index, Kept, Round);
      // Lanes that never stopped pass through the same words, so no value has to be chosen here.
      B.SetInsertPoint(Afters.back()->begin());
      Next.write(B, B.getInt32(0));
      Kept.restore(B, Index);
    }
    BasicBlock *Resume = newBlock("resume");
    BasicBlock *Released = newBlock("released");
    B.SetInsertPoint(Round);
    B.CreateCondBr(orIdle(B.CreateIsNull(Next.read(B))), Body, Resume);
    B.SetInsertPoint(Resume);
    // Otherwise they would seem to live around the loop.
    for (AllocaInst *Variable : Written)
      B.CreateStore(PoisonValue::get(Variable->getAllocatedType()), Variable);
    B.CreateCondBr(B.CreateICmpEQ(Next.read(B), B.getInt32(ToMeet)), Meet, Released);
    route(Released, Afters, Nests, /*First=*/0, /*Depth=*/0);

    B.SetInsertPoint(Meet);
    meet(FirstStop + Stops.size());
    if (Syncs)
      callBuiltin(B, Builtin::WarpSync, B.getVoidTy(), {B.getInt32(0)});
    B.CreateBr(Round);
  }

private:
  /// The value of `Next` for a lane that goes on waiting.
  static constexpr unsigned ToMeet = 1;
  static constexpr unsigned FirstStop = 2;

  /// The headers of the region's loops around a stop, the outermost first.
  using LoopNest = SmallVector<BasicBlock *, 2>;

  SmallVector<LoopNest> loopsAround(ArrayRef<BasicBlock *> Stops) const {
    const LoopInfo Loops((DominatorTree(Kernel)));
    return map_to_vector(Stops, [&](const BasicBlock *Stop) {
      LoopNest Nest;
      for (const Loop *L = Loops.getLoopFor(Stop); L && Region.Blocks.contains(L->getHeader());
           L = L->getParentLoop())
        Nest.insert(Nest.begin(), L->getHeader());
      return Nest;
    });
  }

  SmallVector<AllocaInst *> variablesWritten() const {
    SetVector<AllocaInst *, SmallVector<AllocaInst *>> Written;
    for (StoreInst *Store : collect<StoreInst>(Kernel))
      if (Region.Blocks.contains(Store->getParent()))
        Written.insert(cast<AllocaInst>(Store->getPointerOperand()));
    return Written.takeVector();
  }

  /// Ends `From` with the way to the stops from `First` on. It enters a loop by its header, which
  /// gets a test of its own, so the loop keeps one entry and its lanes stay together.
  void route(BasicBlock *From, ArrayRef<BasicBlock *> Afters, ArrayRef<LoopNest> Nests,
             unsigned First, unsigned Depth) {
    SmallVector<BasicBlock *> Targets;
    for (const auto [After, Nest] : zip(Afters, Nests))
      Targets.push_back(Nest.size() > Depth ? Nest[Depth] : After);
    B.SetInsertPoint(From);
    buildDispatch(B, B.CreateSub(Next.read(B), B.getInt32(FirstStop + First)), Targets);
    // The stops of a loop follow each other.
    for (unsigned Index = 0, Count = 0; Index != Targets.size(); Index += Count) {
      BasicBlock *Header = Targets[Index];
      Count = count(Targets, Header);
      if (Header == Afters[Index])
        continue;
      BasicBlock *Rest = Header->splitBasicBlock(Header->begin());
      BasicBlock *Inner = newBlock("released");
      Header->getTerminator()->eraseFromParent();
      B.SetInsertPoint(Header);
      B.CreateCondBr(orIdle(B.CreateIsNull(Next.read(B))), Rest, Inner);
      route(Inner, Afters.slice(Index, Count), Nests.slice(Index, Count), First + Index, Depth + 1);
    }
  }

  BasicBlock *newBlock(StringRef Name) { return BasicBlock::Create(B.getContext(), Name, &Kernel); }
  Value *ballot(Value *Vote) {
    return callBuiltin(B, Builtin::WarpBallot, Word, {Vote, B.getInt32(0)});
  }
  Value *orIdle(Value *Condition) { return Idle ? B.CreateOr(Idle, Condition) : Condition; }
  Value *activeLanes() { return ballot(B.getTrue()); }
  Value *shuffle(Value *Own, Value *From) {
    return callBuiltin(B, Builtin::WarpShuffle, Word, {Own, From, B.getInt32(0)});
  }
  Value *covers(Value *Lanes, Value *Wanted) {
    return B.CreateIsNull(B.CreateAnd(Wanted, B.CreateNot(Lanes)));
  }

  /// Lanes leave the loop for a barrier, and enter it again at its start. `unifyBarriers` then cuts
  /// the kernel there, so the barrier is in no loop with the meetings.
  void addBarrier(CallInst &Barrier, unsigned Index, const KeptValues &Kept, BasicBlock *Round) {
    B.SetInsertPoint(&Barrier);
    Kept.save(B, Index);
    Next.write(B, B.getInt32(FirstStop + Index));
    Instruction *End = Barrier.getParent()->getTerminator();
    B.SetInsertPoint(End);
    Present.write(B, activeLanes());
    End->setSuccessor(0, Round);
    Kernel.addFnAttr(BarriersInRoundsAttribute);
  }

  void addOperation(CallInst &Call, unsigned Index, const KeptValues &Kept) {
    const Builtin Which = builtinOf(&Call);
    BasicBlock *Stop = Call.getParent();
    BasicBlock *Together = Stop->splitBasicBlock(&Call);
    BasicBlock *Apart = newBlock("apart");
    Stop->getTerminator()->eraseFromParent();
    B.SetInsertPoint(Stop);
    B.SetCurrentDebugLocation(Call.getDebugLoc());
    Kept.save(B, Index);
    Value *Wanted = B.CreateAnd(maskOf(Call), Present.read(B));
    B.CreateCondBr(orIdle(covers(activeLanes(), Wanted)), Together, Apart);

    B.SetInsertPoint(Apart);
    Waiting.write(B, B.getInt32(FirstStop + Index));
    Kind.write(B, B.getInt32(unsigned(Which)));
    Mask.write(B, maskOf(Call));
    if (Which != Builtin::WarpSync)
      Offered.write(B, B.CreateZExt(toBits(B, Call.getArgOperand(0)), Word));
    if (Which == Builtin::WarpShuffle)
      Source.write(B, Call.getArgOperand(1));
    B.CreateBr(Meet);

    B.SetInsertPoint(Together->getTerminator());
    if (Which != Builtin::WarpSync)
      Received.write(B, toBits(B, &Call));
  }

  /// The lanes whose `Number`, which is below `End`, is this lane's.
  Value *lanesWithSame(Value *Number, unsigned End) {
    Value *Same = B.getInt32(-1);
    for (unsigned Bit = 1; Bit < End; Bit *= 2) {
      Value *IsSet = B.CreateIsNotNull(B.CreateAnd(Number, Bit));
      Value *Set = ballot(IsSet);
      Same = B.CreateAnd(Same, B.CreateSelect(IsSet, Set, B.CreateNot(Set)));
    }
    return Same;
  }

  /// Whether no lane's `Number`, which is below `End`, is less than this lane's.
  Value *isLeast(Value *Number, unsigned End) {
    Value *Least = B.getTrue();
    for (unsigned Bit = bit_floor(End - 1); Bit != 0; Bit /= 2) {
      Value *Leads = B.CreateAnd(Least, B.CreateIsNull(B.CreateAnd(Number, Bit)));
      Least = B.CreateSelect(B.CreateIsNull(ballot(Leads)), Least, Leads);
    }
    return Least;
  }

  void meet(unsigned Targets) {
    Value *Here = activeLanes();
    Present.write(B, Here);
    // A set is complete if all its lanes have the first one for their leader, and agree with it.
    Value *OwnMask = Mask.read(B);
    Value *OwnKind = Kind.read(B);
    Value *Partners = B.CreateAnd(OwnMask, Here);
    Value *Leader = B.CreateAnd(callBuiltin(B, Builtin::LowestBit, Word, {Partners}), WarpSize - 1);
    Value *SameMask = B.CreateICmpEQ(shuffle(OwnMask, Leader), OwnMask);
    Value *Agreeing =
        ballot(B.CreateAnd(SameMask, B.CreateICmpEQ(shuffle(OwnKind, Leader), OwnKind)));
    Value *Complete = covers(B.CreateAnd(Agreeing, lanesWithSame(Leader, WarpSize)), Partners);
    Value *Number = Waiting.read(B);
    Value *Earliest = isLeast(Number, Targets);
    Value *Goes = B.CreateSelect(B.CreateIsNull(ballot(Complete)), Earliest, Complete);
    Next.write(B, B.CreateSelect(Goes, Number, B.getInt32(ToMeet)));

    Value *Own = Offered.read(B);
    Value *Shuffled = shuffle(Own, Source.read(B));
    Value *Votes = ballot(B.CreateAnd(Goes, B.CreateIsNotNull(Own)));
    Value *Shuffles = B.CreateICmpEQ(OwnKind, B.getInt32(unsigned(Builtin::WarpShuffle)));
    Received.write(B, B.CreateSelect(Shuffles, Shuffled, Votes));
  }

  Function &Kernel;
  const PairingRegion &Region;
  IRBuilder<> B;
  Type *Word;
  BasicBlock *Meet = nullptr;
  /// If this holds, no lane ever stops, and the driver removes all that is added here.
  Value *Idle = nullptr;
  /// The lanes that may still be in the region.
  const PrivateWord Present{*Kernel.getParent()};
  /// Where the lane resumes: 0 while it runs, `ToMeet`, or the number of a stop.
  const PrivateWord Next{*Kernel.getParent()};
  /// The number of the stop where it waits, and that operation's kind, operands and result.
  const PrivateWord Waiting{*Kernel.getParent()};
  const PrivateWord Kind{*Kernel.getParent()};
  const PrivateWord Mask{*Kernel.getParent()};
  const PrivateWord Offered{*Kernel.getParent()};
  const PrivateWord Source{*Kernel.getParent()};
  const PrivateWord Received{*Kernel.getParent()};
};

void pairInRegions(Function &Kernel, ArrayRef<PairingRegion> Regions,
                   SmallVector<BasicBlock *> Stops) {
  sortByProgress(Kernel, Stops);
  demotePhis(Kernel);
  for (const PairingRegion &Region : Regions)
    Pairer(Kernel, Region).run(filter_to_vector(Stops, [&](BasicBlock *Block) {
      return Region.Blocks.contains(Block);
    }));
  restoreSSA(Kernel);
}

} // namespace

bool pairWarpOperations(Function &Kernel) {
  const SmallVector<CallInst *> Waiting =
      filter_to_vector(collectBackwards<CallInst>(Kernel),
                       [](const CallInst *Call) { return waitsForLanes(*Call); });
  if (Waiting.empty())
    return false;
  makeFunctionReducible(Kernel);
  const auto Isolate = [](CallInst *Call) { return isolate(*Call); };
  const SmallVector<BasicBlock *> Operations = map_to_vector(Waiting, Isolate);
  const SmallVector<BasicBlock *> Barriers =
      map_to_vector(callsOf(Kernel, Builtin::Barrier), Isolate);
  const auto Regions = findPairingRegions(Kernel, Operations, Barriers);
  if (!Regions.empty())
    pairInRegions(Kernel, Regions, to_vector(concat<BasicBlock *const>(Operations, Barriers)));
  for (BasicBlock &Block : make_early_inc_range(Kernel))
    MergeBlockIntoPredecessor(&Block);
  return !Regions.empty();
}

} // namespace vkcc
