// Emulates warps through shared memory; see Warps.h.
#include "Control/Rounds.h"
#include "Control/Warps.h"

#include "IR/Access.h"
#include "IR/Builtins.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

/// Whether `I` can see what another warp does meanwhile, as a loop that waits for one must.
bool watchesMemory(const Instruction &I) {
  const Builtin Which = builtinOf(&I);
  if (Which == Builtin::Load)
    return Access::of(cast<CallInst>(I)).isVolatile();
  return (Which == Builtin::AtomicLoad || Which == Builtin::Update || Which == Builtin::Exchange) &&
         !I.use_empty();
}

/// Whether `L` only repeats a compare-and-swap with the value that it found. It waits for nobody,
/// since it goes round only when another invocation has got through.
bool onlyRetries(const Loop &L) {
  using namespace PatternMatch;
  Value *Seen = nullptr;
  Value *Expected = nullptr;
  BasicBlock *Block = L.getHeader();
  if (L.getNumBlocks() != 1 ||
      !match(Block->getTerminator(),
             m_Br(m_SpecificICmp(CmpInst::ICMP_NE, m_Value(Seen), m_Value(Expected)),
                  m_SpecificBB(Block), m_BasicBlock())) ||
      builtinOf(Seen) != Builtin::Exchange)
    return false;
  const auto *Last = dyn_cast<PHINode>(Expected);
  const auto *Swap = cast<CallInst>(Seen);
  return Last && L.contains(Last) && Last->getIncomingValueForBlock(Block) == Swap &&
         Swap->getArgOperand(Access::NumOperands) == Last &&
         all_of(seq(Access::NumOperands),
                [&](unsigned Index) { return L.isLoopInvariant(Swap->getArgOperand(Index)); });
}

/// Keeps lanes from starting an iteration before the others have finished the last one, and lets
/// other warps run while one waits.
void stopAtLatches(Function &Kernel) {
  const LoopInfo Loops((DominatorTree(Kernel)));
  SmallSetVector<BasicBlock *, 8> Latches;
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (any_of(L->blocks(), [&](const BasicBlock *Block) {
          return any_of(*Block, isWarpOperation) ||
                 (any_of(*Block, watchesMemory) && !onlyRetries(*L));
        })) {
      SmallVector<BasicBlock *> Own;
      L->getLoopLatches(Own);
      Latches.insert_range(Own);
    }
  for (BasicBlock *Latch : Latches)
    syncWarpBefore(*Latch->getTerminator());
}

class Emulator {
public:
  Emulator(Function &Kernel, bool Split)
      : Kernel(Kernel), Split(Split), B(Kernel.getContext()), Word(B.getInt32Ty()),
        Memory(createVariable(*Kernel.getParent(), ArrayType::get(Word, wordsPerLane()),
                              Space::PerInvocation, "warps")),
        Offered(createLocal(Kernel, Word, "offered")), Source(createLocal(Kernel, Word, "source")),
        Mask(createLocal(Kernel, Word, "mask")), Received(createLocal(Kernel, Word, "received")) {}

  void run() {
    BasicBlock *Exit = unifyExits(Kernel);
    // The lanes of a subgroup must have joined again too.
    for (Instruction *I : collect(Kernel))
      if (isSubgroupOperation(*I) && !isWarpOperation(*I))
        syncWarpBefore(*I);
    stopAtLatches(Kernel);
    SmallVector<BasicBlock *> Stops;
    SmallVector<BasicBlock *> Yields;
    SmallVector<BasicBlock *> Barriers;
    for (CallInst *Call : collectBackwards<CallInst>(Kernel))
      if (builtinOf(Call) == Builtin::Yield) {
        Yields.push_back(isolate(*syncWarpBefore(*Call)));
        replaceAndErase(*Call, Call->getArgOperand(0));
      } else if (isWarpOperation(*Call) || builtinOf(Call) == Builtin::Barrier) {
        (isWarpOperation(*Call) ? Stops : Barriers).push_back(isolate(*Call));
      }
    sortByProgress(Kernel, Stops);
    const unsigned FirstYield = Stops.size() + 1;
    append_range(Stops, Yields);
    const unsigned Operations = Stops.size();
    append_range(Stops, Barriers);
    for (BasicBlock *Stop : Stops)
      replaceCall(cast<CallInst>(Stop->front()));

    Rounds Loop(Kernel, Stops, Exit);
    B.SetInsertPoint(Loop.Start);
    start();
    B.SetInsertPoint(Loop.Again);
    meet(Loop, FirstYield, Operations);
    restoreSSA(Kernel);
  }

private:
  // A warp has four rows of 32 words, or the first two unless lanes may be `Split`. `Sets` has two
  // sets of fields. Rounds take turns with the sets, and each clears the other one. Only the first
  // warp's `Status` is used.
  enum Row : uint8_t { Values, Sets, Masks, Followers };
  enum Field : uint8_t {
    Earliest,
    Here,
    Votes,
    Status,
    Stopped,
    Completed,
    OfKind,
    Fields = OfKind + 3
  };
  enum State : uint8_t { Alive = 1, Busy = 2 };
  /// As a `Source`, these ask for the ballot, and for nothing. Less is a lane to shuffle from.
  static constexpr unsigned AllLanes = WarpSize;
  static constexpr unsigned NoLane = 2 * WarpSize;

  unsigned wordsPerLane() const { return Split ? 4 : 2; }

  void replaceCall(CallInst &Call) {
    const Builtin Which = builtinOf(&Call);
    B.SetInsertPoint(&Call);
    if (Split)
      B.CreateStore(Which == Builtin::Barrier ? B.getInt32(0) : maskOf(Call), Mask);
    if (Split && Which == Builtin::WarpSync)
      B.CreateStore(B.getInt32(NoLane), Source);
    if (Call.getType()->isVoidTy())
      return replaceAndErase(Call, nullptr);
    const bool Shuffles = Which == Builtin::WarpShuffle;
    Value *Own = Call.getArgOperand(0);
    B.CreateStore(Shuffles ? toBits(B, Own) : B.CreateZExt(Own, Word), Offered);
    B.CreateStore(
        Shuffles ? B.CreateAnd(Call.getArgOperand(1), WarpSize - 1) : B.getInt32(AllLanes), Source);
    B.SetInsertPoint(Call.getParent()->getSingleSuccessor()->getFirstInsertionPt());
    replaceAndErase(Call, fromBits(B, B.CreateLoad(Word, Received), Call.getType()));
  }

  Access at(Value *Base, Value *Offset) {
    return {.Variable = Memory, .Index = B.CreateAdd(Base, Offset)};
  }
  Access in(Row Which, Value *Column) {
    return at(B.CreateAdd(Warp, B.getInt32(Which * WarpSize)), Column);
  }
  Access field(Value *Set, Field Which) {
    return at(Set, Which == Status ? B.getInt32(Which) : B.CreateAdd(Warp, B.getInt32(Which)));
  }
  Value *setOf(Value *Round) {
    return B.CreateAdd(B.CreateMul(B.CreateAnd(Round, 1), B.getInt32(Fields)),
                       B.getInt32(WarpSize));
  }
  Value *read(const Access &Where) { return Where.call(B, Builtin::AtomicLoad, Word); }
  void write(const Access &Where, Value *V) {
    Where.call(B, Builtin::AtomicStore, B.getVoidTy(), {V});
  }
  void update(const Access &Where, AtomicRMWInst::BinOp How, Value *V) {
    Where.call(B, Builtin::Update, Word, {B.getInt32(How), V});
  }
  void wait() { callBuiltin(B, Builtin::Barrier, B.getVoidTy()); }

  void clear(Value *Set) {
    buildIf(B, B.CreateIsNull(Lane), [&] {
      for (unsigned Each = 0; Each != (Split ? Fields : Stopped); ++Each)
        write(field(Set, Field(Each)), B.getInt32(Each == Earliest ? -1 : 0));
    });
  }

  void start() {
    Value *Index = callBuiltin(B, Builtin::LocalIndex, Word);
    Lane = B.CreateAnd(Index, WarpSize - 1);
    Warp = B.CreateShl(B.CreateSub(Index, Lane), Log2_32(wordsPerLane()));
    for (AllocaInst *Local : {Offered, Source, Mask, Received})
      B.CreateStore(B.getInt32(0), Local);
    clear(setOf(B.getInt32(1)));
    wait();
  }

  Value *ownBit() { return B.CreateShl(B.getInt32(1), Lane); }
  Access lanesOfOwnKind(Value *Set) {
    return field(B.CreateAdd(Set, B.CreateLShr(B.CreateLoad(Word, Source), Log2_32(WarpSize))),
                 OfKind);
  }

  void announceMask(Value *Set) {
    write(in(Masks, Lane), B.CreateLoad(Word, Mask));
    write(in(Followers, Lane), B.getInt32(0));
    update(field(Set, Stopped), AtomicRMWInst::Or, ownBit());
    update(lanesOfOwnKind(Set), AtomicRMWInst::Or, ownBit());
  }

  /// A set is complete if all its lanes follow the first one, whose mask is theirs. Returns whether
  /// this lane is in such a set, or `Otherwise` if no lane of the warp is.
  Value *preferCompleteSets(Value *Set, Value *Masked, Value *Otherwise) {
    Value *Own = B.CreateLoad(Word, Mask);
    Value *Partners = B.CreateAnd(Own, read(field(Set, Stopped)));
    Value *Leader = B.CreateAnd(callBuiltin(B, Builtin::LowestBit, Word, {Partners}), WarpSize - 1);
    buildIf(B, B.CreateAnd(Masked, B.CreateICmpEQ(read(in(Masks, Leader)), Own)),
            [&] { update(in(Followers, Leader), AtomicRMWInst::Or, ownBit()); });
    wait();
    Value *Following = read(in(Followers, Leader));
    Value *Ready = B.CreateAnd(Following, read(lanesOfOwnKind(Set)));
    Value *Complete =
        B.CreateAnd(Masked, B.CreateIsNull(B.CreateAnd(Partners, B.CreateNot(Ready))));
    buildIf(B, Complete, [&] { write(field(Set, Completed), B.getInt32(1)); });
    wait();
    return B.CreateSelect(B.CreateIsNull(read(field(Set, Completed))), Otherwise, Complete);
  }

  /// Stops 1 to `Operations` are those of warps, in order and with the yields last; barriers
  /// follow.
  void meet(const Rounds &Loop, unsigned FirstYield, unsigned Operations) {
    Value *Set = setOf(Loop.Number);
    Value *InWarp = B.CreateICmpULT(B.CreateSub(Loop.Stop, B.getInt32(1)), B.getInt32(Operations));
    // A lane that waits for a mask comes after those that need nobody, and before the barriers.
    Value *Masked =
        Split ? B.CreateAnd(InWarp, B.CreateIsNotNull(B.CreateLoad(Word, Mask))) : nullptr;
    Value *Rank = Loop.Stop;
    if (FirstYield <= Operations)
      Rank = B.CreateSelect(B.CreateICmpULT(Rank, B.getInt32(FirstYield)), Rank,
                            B.getInt32(FirstYield));
    if (Split)
      Rank = B.CreateSelect(B.CreateOr(Masked, B.CreateNot(InWarp)),
                            B.CreateAdd(Loop.Stop, B.getInt32(Operations)), Rank);
    buildIf(B, B.CreateIsNotNull(Loop.Stop), [&] {
      update(field(Set, Status), AtomicRMWInst::Or,
             B.CreateSelect(InWarp, B.getInt32(Alive | Busy), B.getInt32(Alive)));
      update(field(Set, Earliest), AtomicRMWInst::UMin, Rank);
    });
    if (Split)
      buildIf(B, InWarp, [&] { announceMask(Set); });
    wait();

    clear(setOf(B.CreateNot(Loop.Number)));
    Value *Goes = B.CreateAnd(InWarp, B.CreateICmpEQ(read(field(Set, Earliest)), Rank));
    if (Split)
      Goes = preferCompleteSets(Set, Masked, Goes);
    buildIf(B, Goes, [&] {
      Value *Own = B.CreateLoad(Word, Offered);
      write(in(Values, Lane), Own);
      update(field(Set, Here), AtomicRMWInst::Or, ownBit());
      update(field(Set, Votes), AtomicRMWInst::Or, B.CreateShl(B.CreateAnd(Own, 1), Lane));
    });
    wait();

    Value *From = B.CreateLoad(Word, Source);
    Value *Other = B.CreateAnd(From, WarpSize - 1);
    Value *Present = B.CreateIsNotNull(B.CreateAnd(B.CreateLShr(read(field(Set, Here)), Other), 1));
    Value *Shuffled = B.CreateSelect(Present, read(in(Values, Other)), B.getInt32(0));
    Value *Ballot = read(field(Set, Votes));
    B.CreateStore(B.CreateSelect(B.CreateICmpEQ(From, Other), Shuffled, Ballot), Received);

    Value *All = read(field(Set, Status));
    Value *Others = B.CreateIsNotNull(B.CreateAnd(All, Busy));
    B.CreateStore(B.CreateAnd(Others, B.CreateNot(Goes)), Loop.Waits);
    Loop.Again->setCondition(B.CreateIsNotNull(All));
  }

  Function &Kernel;
  bool Split;
  IRBuilder<> B;
  Type *Word;
  GlobalVariable *Memory;
  AllocaInst *Offered;
  AllocaInst *Source;
  AllocaInst *Mask;
  AllocaInst *Received;
  Value *Lane = nullptr;
  /// The index of this warp's first word.
  Value *Warp = nullptr;
};

} // namespace

void emulateWarps(Function &Kernel, bool Split) { Emulator(Kernel, Split).run(); }

} // namespace vkcc
