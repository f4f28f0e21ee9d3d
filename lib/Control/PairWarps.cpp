#include "Control/PairWarps.h"

#include "Control/Barriers.h"
#include "Control/Irreducible.h"
#include "Control/PairingRegions.h"
#include "Control/Rounds.h"
#include "Control/Warps.h"
#include "Support/Builtins.h"
#include "Support/Rewire.h"
#include "Support/Rewrite.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

Value *maskOf(const CallInst &Operation) {
  return Operation.getArgOperand(Operation.arg_size() - 1);
}

/// A mask of 0, or that of an `__activemask()` just before, names the lanes that are here anyway.
bool waitsForLanes(const CallInst &Call) {
  if (!isWarpOperation(Call) || match(maskOf(Call), m_Zero()))
    return false;
  const auto *Active = dyn_cast<CallInst>(maskOf(Call));
  return !Active || builtinOf(Active) != Builtin::WarpBallot || !match(maskOf(*Active), m_Zero()) ||
         Active->getParent() != Call.getParent();
}

struct Stop {
  /// Holds only the operation, and the loads and stores of its operands and result.
  BasicBlock *Block;
  CallInst *Operation;
  AllocaInst *Result; ///< null if nothing uses it
};

class Pairer {
public:
  Pairer(Function &Kernel, const PairingRegion &Region)
      : Kernel(Kernel), Region(Region), B(Kernel.getContext()), Word(B.getInt32Ty()) {}

  /// `Stops` are the region's operations, in the kernel's order.
  void run(ArrayRef<Stop> Stops, ArrayRef<BasicBlock *> Barriers) {
    DenseMap<BasicBlock *, SmallVector<AllocaInst *>> Live = demoteLiveValues(Stops);
    BasicBlock *Body = Region.Entry->splitBasicBlock(Region.Entry->getTerminator());
    Start = Region.Entry->getTerminator();
    for (AllocaInst **Variable :
         {&Present, &Next, &Waiting, &Kind, &Mask, &Offered, &Source, &Received})
      *Variable = newVariable(Word);
    BasicBlock *Resume = newBlock("resume");
    Meet = newBlock("meet");
    B.SetInsertPoint(Start);
    B.CreateStore(activeLanes(), Present);
    Start->setSuccessor(0, Resume);

    SmallVector<BasicBlock *> Targets{Body, Meet};
    for (const Stop &Each : Stops)
      Targets.push_back(addStop(Each, Targets.size(), Live[Each.Block]));
    B.SetInsertPoint(Resume);
    buildDispatch(B, read(Next), Targets);
    B.SetInsertPoint(Meet);
    meet(Targets.size());
    if (any_of(Stops,
               [](const Stop &Each) { return builtinOf(Each.Operation) == Builtin::WarpSync; }))
      callBuiltin(B, Builtin::WarpSync, B.getVoidTy(), {B.getInt32(0)});
    B.CreateBr(Resume);

    // Lanes that wait at a barrier miss the meetings, and count again after it.
    for (BasicBlock *Barrier : Barriers) {
      B.SetInsertPoint(Barrier->getTerminator());
      B.CreateStore(activeLanes(), Present);
      Kernel.addFnAttr(BarriersInRoundsAttribute);
    }
  }

private:
  /// The value of `Next` for a lane that goes on waiting.
  static constexpr unsigned ToMeet = 1;

  BasicBlock *newBlock(StringRef Name) { return BasicBlock::Create(B.getContext(), Name, &Kernel); }
  AllocaInst *newVariable(Type *Ty) {
    AllocaInst *Variable = createLocal(Kernel, Ty);
    new StoreInst(Constant::getNullValue(Ty), Variable, Start->getIterator());
    return Variable;
  }
  Value *read(AllocaInst *Variable) { return B.CreateLoad(Variable->getAllocatedType(), Variable); }
  Value *ballot(Value *Vote) {
    return callBuiltin(B, Builtin::WarpBallot, Word, {Vote, B.getInt32(0)});
  }
  Value *activeLanes() { return ballot(B.getTrue()); }
  Value *shuffle(Value *Own, Value *From) {
    return callBuiltin(B, Builtin::WarpShuffle, Word, {Own, From, B.getInt32(0)});
  }
  Value *covers(Value *Lanes, Value *Wanted) {
    return B.CreateIsNull(B.CreateAnd(Wanted, B.CreateNot(Lanes)));
  }

  /// For each stop, variables that hold the region's values which are needed after it.
  DenseMap<BasicBlock *, SmallVector<AllocaInst *>> demoteLiveValues(ArrayRef<Stop> Stops) {
    DenseMap<BasicBlock *, SmallVector<AllocaInst *>> Live;
    for (const Stop &Each : Stops)
      Live.try_emplace(Each.Block);
    for (Instruction *I : collect(Kernel)) {
      if (!Region.Blocks.contains(I->getParent()))
        continue;
      SetVector<BasicBlock *> NeededAtEnd;
      const auto NeededAtStart = [&](BasicBlock *Block) {
        if (Block != I->getParent())
          NeededAtEnd.insert_range(predecessors(Block));
      };
      for (User *By : I->users())
        NeededAtStart(cast<Instruction>(By)->getParent());
      for (size_t Index = 0; Index != NeededAtEnd.size(); ++Index)
        NeededAtStart(NeededAtEnd[Index]);
      AllocaInst *Variable = nullptr;
      for (BasicBlock *Block : NeededAtEnd)
        if (Live.contains(Block))
          Live[Block].push_back(Variable = Variable ? Variable : DemoteRegToStack(*I));
    }
    return Live;
  }

  /// Stops share the variables that keep values while a lane waits. With one for each value, the
  /// driver would need registers for all of them at once.
  SmallVector<AllocaInst *> slotsFor(ArrayRef<AllocaInst *> Values) {
    DenseMap<Type *, unsigned> Taken;
    return map_to_vector(Values, [&](AllocaInst *Value) {
      Type *Ty = Value->getAllocatedType();
      AllocaInst *&Slot = Slots[{Ty, Taken[Ty]++}];
      return Slot = Slot ? Slot : newVariable(Ty);
    });
  }

  /// Returns the block that resumes after the operation.
  BasicBlock *addStop(const Stop &At, unsigned Number, ArrayRef<AllocaInst *> Live) {
    CallInst &Call = *At.Operation;
    const Builtin Which = builtinOf(&Call);
    const SmallVector<AllocaInst *> Kept = slotsFor(Live);
    BasicBlock *After = At.Block->getSingleSuccessor();
    BasicBlock *Together = At.Block->splitBasicBlock(&Call);
    BasicBlock *Apart = newBlock("apart");
    At.Block->getTerminator()->eraseFromParent();
    B.SetInsertPoint(At.Block);
    B.SetCurrentDebugLocation(Call.getDebugLoc());
    Value *Wanted = B.CreateAnd(maskOf(Call), read(Present));
    B.CreateCondBr(covers(activeLanes(), Wanted), Together, Apart);

    B.SetInsertPoint(Apart);
    for (const auto [Value, Slot] : zip(Live, Kept))
      B.CreateStore(read(Value), Slot);
    B.CreateStore(B.getInt32(Number), Waiting);
    B.CreateStore(B.getInt32(unsigned(Which)), Kind);
    B.CreateStore(maskOf(Call), Mask);
    if (Which != Builtin::WarpSync)
      B.CreateStore(B.CreateZExt(toBits(B, Call.getArgOperand(0)), Word), Offered);
    if (Which == Builtin::WarpShuffle)
      B.CreateStore(Call.getArgOperand(1), Source);
    B.CreateBr(Meet);

    BasicBlock *Resumed = newBlock("resumed");
    B.SetInsertPoint(Resumed);
    for (const auto [Value, Slot] : zip(Live, Kept))
      B.CreateStore(read(Slot), Value);
    if (At.Result)
      B.CreateStore(fromBits(B, read(Received), Call.getType()), At.Result);
    B.CreateBr(After);
    return Resumed;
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
    B.CreateStore(Here, Present);
    // A set is complete if all its lanes have the first one for their leader, and agree with it.
    Value *OwnMask = read(Mask);
    Value *OwnKind = read(Kind);
    Value *Partners = B.CreateAnd(OwnMask, Here);
    Value *Leader = B.CreateAnd(callBuiltin(B, Builtin::LowestBit, Word, {Partners}), WarpSize - 1);
    Value *SameMask = B.CreateICmpEQ(shuffle(OwnMask, Leader), OwnMask);
    Value *Agreeing =
        ballot(B.CreateAnd(SameMask, B.CreateICmpEQ(shuffle(OwnKind, Leader), OwnKind)));
    Value *Complete = covers(B.CreateAnd(Agreeing, lanesWithSame(Leader, WarpSize)), Partners);
    Value *Number = read(Waiting);
    Value *Earliest = isLeast(Number, Targets);
    Value *Goes = B.CreateSelect(B.CreateIsNull(ballot(Complete)), Earliest, Complete);
    B.CreateStore(B.CreateSelect(Goes, Number, B.getInt32(ToMeet)), Next);

    Value *Own = read(Offered);
    Value *Shuffled = shuffle(Own, read(Source));
    Value *Votes = ballot(B.CreateAnd(Goes, B.CreateIsNotNull(Own)));
    Value *Shuffles = B.CreateICmpEQ(OwnKind, B.getInt32(unsigned(Builtin::WarpShuffle)));
    B.CreateStore(B.CreateSelect(Shuffles, Shuffled, Votes), Received);
  }

  Function &Kernel;
  const PairingRegion &Region;
  IRBuilder<> B;
  Type *Word;
  /// The end of the code that runs once.
  Instruction *Start = nullptr;
  BasicBlock *Meet = nullptr;
  DenseMap<std::pair<Type *, unsigned>, AllocaInst *> Slots;
  /// The lanes that may still be in the region.
  AllocaInst *Present = nullptr;
  /// Where the lane resumes: 0 at the region's start, `ToMeet`, or the number of a stop.
  AllocaInst *Next = nullptr;
  /// The number of the stop where it waits, and that operation's kind, operands and result.
  AllocaInst *Waiting = nullptr;
  AllocaInst *Kind = nullptr;
  AllocaInst *Mask = nullptr;
  AllocaInst *Offered = nullptr;
  AllocaInst *Source = nullptr;
  AllocaInst *Received = nullptr;
};

void pairInRegions(Function &Kernel, ArrayRef<PairingRegion> Regions,
                   SmallVector<BasicBlock *> Operations, ArrayRef<BasicBlock *> Barriers) {
  sortByProgress(Kernel, Operations);
  const SmallVector<CallInst *> Calls =
      map_to_vector(Operations, [](BasicBlock *Block) { return cast<CallInst>(&Block->front()); });
  demotePhis(Kernel);
  for (const PairingRegion &Region : Regions) {
    SmallVector<Stop> Stops;
    for (CallInst *Call : Calls)
      if (Region.Blocks.contains(Call->getParent()))
        Stops.push_back(
            {Call->getParent(), Call, Call->use_empty() ? nullptr : DemoteRegToStack(*Call)});
    Pairer(Kernel, Region).run(Stops, filter_to_vector(Barriers, [&](BasicBlock *Block) {
                                 return Region.Blocks.contains(Block);
                               }));
  }
  restoreSSA(Kernel);
  makeFunctionReducible(Kernel);
}

} // namespace

void pairWarpOperations(Function &Kernel) {
  const SmallVector<CallInst *> Waiting =
      filter_to_vector(collectBackwards<CallInst>(Kernel),
                       [](const CallInst *Call) { return waitsForLanes(*Call); });
  if (Waiting.empty())
    return;
  makeFunctionReducible(Kernel);
  const auto Isolate = [](CallInst *Call) { return isolate(*Call); };
  const SmallVector<BasicBlock *> Operations = map_to_vector(Waiting, Isolate);
  const SmallVector<BasicBlock *> Barriers =
      map_to_vector(callsOf(Kernel, Builtin::Barrier), Isolate);
  if (const auto Regions = findPairingRegions(Kernel, Operations, Barriers); !Regions.empty())
    pairInRegions(Kernel, Regions, Operations, Barriers);
  for (BasicBlock &Block : make_early_inc_range(Kernel))
    MergeBlockIntoPredecessor(&Block);
}

} // namespace vkcc
