// Emulates warps through shared memory; see Warps.h.
#include "Control/Convergence.h"
#include "Control/Rounds.h"
#include "Control/Warps.h"

#include "Memory/Access.h"
#include "Support/Rewire.h"
#include "Support/Rewrite.h"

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

/// Keeps lanes from starting an iteration before the others have finished the last one, and lets
/// other warps run while one waits.
void stopAtLatches(Function &Kernel) {
  const LoopInfo Loops((DominatorTree(Kernel)));
  SmallSetVector<BasicBlock *, 8> Latches;
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (any_of(L->blocks(), [](const BasicBlock *Block) {
          return any_of(*Block, isWarpOperation) || any_of(*Block, watchesMemory);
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
  explicit Emulator(Function &Kernel)
      : Kernel(Kernel), B(Kernel.getContext()), Word(B.getInt32Ty()),
        Memory(createVariable(*Kernel.getParent(), ArrayType::get(Word, 2), Space::PerInvocation,
                              "warps")),
        Offered(createLocal(Kernel, Word, "offered")), Source(createLocal(Kernel, Word, "source")),
        Received(createLocal(Kernel, Word, "received")) {}

  void run() {
    BasicBlock *Exit = unifyExits(Kernel);
    // The lanes of a subgroup must have joined again too.
    for (Instruction *I : collect(Kernel))
      if (isSubgroupOperation(*I) && !isWarpOperation(*I))
        syncWarpBefore(*I);
    stopAtLatches(Kernel);
    SmallVector<BasicBlock *> Stops;
    SmallVector<BasicBlock *> Barriers;
    for (CallInst *Call : collectBackwards<CallInst>(Kernel))
      if (isWarpOperation(*Call) || builtinOf(Call) == Builtin::Barrier)
        (isWarpOperation(*Call) ? Stops : Barriers).push_back(isolate(*Call));
    sortByProgress(Kernel, Stops);
    const unsigned Operations = Stops.size();
    append_range(Stops, Barriers);
    for (BasicBlock *Stop : Stops)
      replaceCall(cast<CallInst>(Stop->front()));

    Rounds Loop(Kernel, Stops, Exit);
    B.SetInsertPoint(Loop.Start);
    start();
    B.SetInsertPoint(Loop.Again);
    meet(Loop, Operations);
    restoreSSA(Kernel);
  }

private:
  // A warp has 64 words: a value for each lane, and two sets of the words below. Rounds take turns
  // with the sets, and each clears the other one. Only the first warp's `Status` is used.
  enum Field : uint8_t { Earliest, Here, Votes, Status, Fields };
  enum State : uint8_t { Alive = 1, Busy = 2 };
  /// As a `Source`, it asks for the ballot.
  static constexpr unsigned AllLanes = WarpSize;

  void replaceCall(CallInst &Call) {
    if (Call.getType()->isVoidTy())
      return replaceAndErase(Call, nullptr);
    const bool Shuffles = builtinOf(&Call) == Builtin::WarpShuffle;
    B.SetInsertPoint(&Call);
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
      for (const Field Each : {Earliest, Here, Votes, Status})
        write(field(Set, Each), B.getInt32(Each == Earliest ? -1 : 0));
    });
  }

  void start() {
    Value *Index = callBuiltin(B, Builtin::LocalIndex, Word);
    Lane = B.CreateAnd(Index, WarpSize - 1);
    Warp = B.CreateShl(B.CreateSub(Index, Lane), 1);
    for (AllocaInst *Local : {Offered, Source, Received})
      B.CreateStore(B.getInt32(0), Local);
    clear(setOf(B.getInt32(1)));
    wait();
  }

  /// Stops 1 to `Operations` are those of warps, in order; barriers follow.
  void meet(const Rounds &Loop, unsigned Operations) {
    Value *Set = setOf(Loop.Number);
    Value *InWarp = B.CreateICmpULT(B.CreateSub(Loop.Stop, B.getInt32(1)), B.getInt32(Operations));
    buildIf(B, B.CreateIsNotNull(Loop.Stop), [&] {
      update(field(Set, Status), AtomicRMWInst::Or,
             B.CreateSelect(InWarp, B.getInt32(Alive | Busy), B.getInt32(Alive)));
      update(field(Set, Earliest), AtomicRMWInst::UMin, Loop.Stop);
    });
    wait();

    clear(setOf(B.CreateNot(Loop.Number)));
    Value *Goes = B.CreateAnd(InWarp, B.CreateICmpEQ(read(field(Set, Earliest)), Loop.Stop));
    buildIf(B, Goes, [&] {
      Value *Own = B.CreateLoad(Word, Offered);
      write(at(Warp, Lane), Own);
      update(field(Set, Here), AtomicRMWInst::Or, B.CreateShl(B.getInt32(1), Lane));
      update(field(Set, Votes), AtomicRMWInst::Or, B.CreateShl(B.CreateAnd(Own, 1), Lane));
    });
    wait();

    Value *From = B.CreateLoad(Word, Source);
    Value *Other = B.CreateAnd(From, WarpSize - 1);
    Value *Present = B.CreateIsNotNull(B.CreateAnd(B.CreateLShr(read(field(Set, Here)), Other), 1));
    Value *Shuffled = B.CreateSelect(Present, read(at(Warp, Other)), B.getInt32(0));
    Value *Ballot = read(field(Set, Votes));
    B.CreateStore(B.CreateSelect(B.CreateICmpEQ(From, Other), Shuffled, Ballot), Received);

    Value *All = read(field(Set, Status));
    Value *Others = B.CreateIsNotNull(B.CreateAnd(All, Busy));
    B.CreateStore(B.CreateAnd(Others, B.CreateNot(Goes)), Loop.Waits);
    Loop.Again->setCondition(B.CreateIsNotNull(All));
  }

  Function &Kernel;
  IRBuilder<> B;
  Type *Word;
  GlobalVariable *Memory;
  AllocaInst *Offered;
  AllocaInst *Source;
  AllocaInst *Received;
  Value *Lane = nullptr;
  /// The index of this warp's first word.
  Value *Warp = nullptr;
};

} // namespace

void emulateWarps(Function &Kernel) { Emulator(Kernel).run(); }

} // namespace vkcc
