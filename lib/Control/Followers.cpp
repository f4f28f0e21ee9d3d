#include "Control/Followers.h"

#include "Control/Spins.h"
#include "IR/Access.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace vkcc {
namespace {

/// The instructions that may be copied, besides as many as the kernel has.
constexpr size_t SpareCopies = 1000;

/// What an invocation runs after it has departed.
SmallVector<BasicBlock *> tailOf(const Departure &From, BasicBlock *Exit) {
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(Exit);
  SmallVector<BasicBlock *> Tail;
  for (BasicBlock *Block : depth_first_ext(From.Branch->getSuccessor(From.Leaving), Seen))
    Tail.push_back(Block);
  return Tail;
}

/// Lanes that depart at different times would not meet in an operation that needs them together.
bool mayCopyTails(const Function &F, const Skeleton &Bones, BasicBlock *Exit) {
  size_t Room = F.getInstructionCount() + SpareCopies;
  for (const Departure &Each : Bones.Departures)
    for (const BasicBlock *Block : tailOf(Each, Exit))
      for (const Instruction &I : *Block)
        if (Room-- == 0 || belongsTo(builtinOf(&I), Family::Subgroup))
          return false;
  return true;
}

bool mayMeet(const Skeleton &Bones) {
  df_iterator_default_set<BasicBlock *> Seen;
  for (const auto [Branch, Leaving] : Bones.Departures)
    for (const BasicBlock *Block : depth_first_ext(Branch->getSuccessor(1 - Leaving), Seen))
      if (Bones.InLoops.contains(Block) ||
          any_of(*Block, [&](const Instruction &I) { return Bones.Received.contains(&I); }))
        return true;
  return false;
}

unsigned wordsIn(const Value *V) { return divideCeil(V->getType()->getPrimitiveSizeInBits(), 32); }

class Rewriter {
public:
  Rewriter(Function &F, const Skeleton &Bones, BasicBlock *Exit)
      : F(F), Bones(Bones), Exit(Exit), B(F.getContext()) {}

  void run() {
    for (const BasicBlock &Block : F)
      if (!Bones.Ahead.contains(&Block))
        FirstCommon[&Block] = Exit;
    Common.insert(Exit);
    for (BasicBlock *Block : Bones.Blocks)
      separate(Block);
    demotePhis(F);
    Follows = createVariableAtStart(B.getFalse());
    ++Entrances[firstCommon(&F.getEntryBlock())];
    for (BasicBlock &Block : F)
      if (Common.contains(&Block))
        for (BasicBlock *Successor : successors(&Block)) {
          Next[&Block].push_back(firstCommon(Successor));
          ++Entrances[Next[&Block].back()];
        }

    const auto Joins = map_to_vector(Bones.Departures, [&](const Departure &Each) {
      return firstCommon(Each.Branch->getSuccessor(1 - Each.Leaving));
    });
    SmallSetVector<BasicBlock *, 16> Followed(from_range, Joins);
    for (size_t At = 0; At != Followed.size(); ++At)
      Followed.insert_range(Next.lookup(Followed[At]));
    const SmallSetVector<BasicBlock *, 4> Meetings = findMeetings(Joins, Followed.getArrayRef());

    for (const auto &[Each, Join] : zip(Bones.Departures, Joins))
      leadBack(Each, Join);
    for (BasicBlock *Block : Followed)
      addShortcuts(Block);
    for (BasicBlock *Block : Followed) {
      if (Meetings.contains(Block))
        meet(Block->getTerminator(), nullptr);
      if (Instruction *Value = Receives.lookup(Block))
        meet(&Block->front(), Value);
    }
    EliminateUnreachableBlocks(F);
  }

private:
  AllocaInst *createVariableAtStart(Constant *Initial) {
    AllocaInst *Local = createLocal(F, Initial->getType());
    IRBuilder<>(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()).CreateStore(Initial, Local);
    return Local;
  }

  /// Cuts a block of the skeleton into those that followers run too, and the rest.
  void separate(BasicBlock *Block) {
    auto *End = cast<BranchInst>(Block->getTerminator());
    if (builtinOf(&Block->front()) == Builtin::Barrier) {
      Common.insert(Block);
      return;
    }
    if (End->isUnconditional() || Bones.Computed.contains(End))
      Common.insert(Block->splitBasicBlock(End));
    SmallVector<Instruction *> Received;
    for (Instruction &I : reverse(*Block))
      if (Bones.Received.contains(&I))
        Received.push_back(&I);
    for (Instruction *I : Received) {
      BasicBlock *Rest = Block->splitBasicBlock(I->getNextNode());
      Receives[Rest] = I;
      keepComputed(Rest);
    }
    keepComputed(Block);
  }

  void keepComputed(BasicBlock *Block) {
    BasicBlock *Others = Block->splitBasicBlock(Block->getFirstNonPHIOrDbgOrAlloca());
    for (Instruction &I : make_early_inc_range(drop_end(*Others)))
      if (Bones.Computed.contains(&I))
        I.moveBefore(Block->getTerminator()->getIterator());
    Common.insert(Block);
    if (Others->size() == 1 && Others->getSingleSuccessor())
      Common.insert(Others);
  }

  /// All ways from `Start` that do not depart come to the same one.
  BasicBlock *firstCommon(BasicBlock *Start) {
    SmallSetVector<BasicBlock *, 16> Passed;
    Passed.insert(Start);
    BasicBlock *Found = Exit;
    for (size_t At = 0; At != Passed.size() && Found == Exit; ++At)
      if (BasicBlock *Block = Passed[At]; Common.contains(Block))
        Found = Block;
      else if (BasicBlock *Known = FirstCommon.lookup(Block))
        Found = Known;
      else
        Passed.insert_range(successors(Block));
    for (BasicBlock *Block : Passed)
      FirstCommon.try_emplace(Block, Found);
    return Found;
  }

  /// The blocks at whose ends the workgroup meets. Departures in a row share one.
  SmallSetVector<BasicBlock *, 4> findMeetings(ArrayRef<BasicBlock *> Joins,
                                               ArrayRef<BasicBlock *> Followed) {
    const SmallPtrSet<BasicBlock *, 16> Ending = withoutLoopsAhead(Followed);
    SmallSetVector<BasicBlock *, 4> Found;
    SmallPtrSet<BasicBlock *, 16> Passed;
    for (BasicBlock *Block : Joins)
      while (!Ending.contains(Block) && !Receives.contains(Block) && Passed.insert(Block).second)
        if (const auto &Ways = Next[Block]; Ways.size() == 1 && Entrances[Ways.front()] == 1)
          Block = Ways.front();
        else
          Found.insert(Block);
    return Found;
  }

  SmallPtrSet<BasicBlock *, 16> withoutLoopsAhead(ArrayRef<BasicBlock *> Followed) {
    const SmallPtrSet<BasicBlock *, 16> Wanted(from_range, Followed);
    SmallPtrSet<BasicBlock *, 16> Found;
    for (BasicBlock *Block : post_order(&F))
      if (Wanted.contains(Block) &&
          all_of(Next.lookup(Block), [&](BasicBlock *Each) { return Found.contains(Each); }))
        Found.insert(Block);
    return Found;
  }

  /// Gives the departure its own copy of what it runs, which ends at `Join`.
  void leadBack(const Departure &From, BasicBlock *Join) {
    BasicBlock *Back = BasicBlock::Create(F.getContext(), "follow", &F);
    B.SetInsertPoint(Back);
    B.CreateStore(B.getTrue(), Follows);
    B.CreateBr(Join);
    ValueToValueMapTy Copies;
    Copies[Exit] = Back;
    const auto Tail = map_to_vector(tailOf(From, Exit), [&](BasicBlock *Block) {
      BasicBlock *Copy = CloneBasicBlock(Block, Copies, "", &F);
      Copies[Block] = Copy;
      return Copy;
    });
    remapInstructionsInBlocks(Tail, Copies);
    From.Branch->setSuccessor(From.Leaving, Tail.empty() ? Back : Tail.front());
  }

  void addShortcuts(BasicBlock *Block) {
    Instruction *End = Block->getTerminator();
    for (const auto [Side, Target] : enumerate(Next.lookup(Block)))
      if (BasicBlock *Successor = End->getSuccessor(Side); Successor != Target) {
        End->setSuccessor(Side, BasicBlock::Create(F.getContext(), "", &F, Successor));
        B.SetInsertPoint(End->getSuccessor(Side));
        B.CreateCondBr(B.CreateLoad(B.getInt1Ty(), Follows), Target, Successor);
      }
  }

  /// Whoever has not departed writes the meeting's number and `Given`, if that is not null.
  /// Meetings take turns at two places, so that one is not written again until all have read it.
  void meet(Instruction *Before, Instruction *Given) {
    if (!Board)
      createBoard();
    B.SetInsertPoint(Before);
    const SmallVector<Use *> Uses =
        Given ? to_vector(make_pointer_range(Given->uses())) : SmallVector<Use *>();
    const unsigned Count = Given ? wordsIn(Given) : 0;
    Value *Number = B.CreateAdd(B.CreateLoad(B.getInt32Ty(), LastMeeting), B.getInt32(1));
    B.CreateStore(Number, LastMeeting);
    Value *Turn = B.CreateAnd(Number, 1);
    buildIf(B, B.CreateNot(B.CreateLoad(B.getInt1Ty(), Follows)), [&] {
      write(Turn, 0, Number);
      for (unsigned Word = 0; Word != Count; ++Word)
        write(Turn, 1 + Word,
              B.CreateZExtOrTrunc(B.CreateLShr(toBits(B, Given), uint64_t(32) * Word),
                                  B.getInt32Ty()));
    });
    barrier();
    BasicBlock *Waited = B.GetInsertBlock();
    Value *Anybody = B.CreateICmpEQ(read(Turn, 0), Number);
    BasicBlock *Rest = Waited->splitBasicBlock(Before);
    ReplaceInstWithInst(Waited->getTerminator(), BranchInst::Create(Rest, Exit, Anybody));
    if (!Given)
      return;
    B.SetInsertPoint(Before);
    Value *Bits = B.getIntN(32 * Count, 0);
    for (unsigned Word = 0; Word != Count; ++Word)
      Bits = B.CreateOr(
          B.CreateShl(B.CreateZExt(read(Turn, 1 + Word), Bits->getType()), uint64_t(32) * Word),
          Bits);
    Value *Received = fromBits(B, Bits, Given->getType());
    for (Use *Each : Uses)
      Each->set(Received);
  }

  void createBoard() {
    unsigned Words = 1;
    for (const Instruction *Each : Bones.Received)
      Words = std::max(Words, 1 + wordsIn(Each));
    Board = createVariable(*F.getParent(), ArrayType::get(B.getInt32Ty(), uint64_t(2) * Words),
                           Space::Shared, "board");
    LastMeeting = createVariableAtStart(B.getInt32(0));
    B.SetInsertPoint(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (const unsigned Turn : {0, 1})
      write(B.getInt32(Turn), 0, B.getInt32(0));
    barrier();
  }

  Access place(Value *Turn, unsigned Word) {
    return {.Variable = Board, .Index = B.CreateAdd(Turn, B.getInt32(2 * Word))};
  }
  void write(Value *Turn, unsigned Word, Value *V) {
    place(Turn, Word).call(B, Builtin::AtomicStore, B.getVoidTy(), {V});
  }
  Value *read(Value *Turn, unsigned Word) {
    return place(Turn, Word).call(B, Builtin::Load, B.getInt32Ty());
  }
  /// With an operand, it orders only shared memory.
  void barrier() { callBuiltin(B, Builtin::Barrier, B.getVoidTy(), {B.getInt32(0)}); }

  Function &F;
  const Skeleton &Bones;
  BasicBlock *Exit;
  IRBuilder<> B;
  /// The blocks that followers run too.
  SmallPtrSet<const BasicBlock *, 32> Common;
  /// For each of those, the next one on either side of its branch, and the number of ways into it.
  DenseMap<const BasicBlock *, SmallVector<BasicBlock *, 2>> Next;
  DenseMap<const BasicBlock *, unsigned> Entrances;
  DenseMap<const BasicBlock *, BasicBlock *> FirstCommon;
  /// The value that followers need at the start of a block.
  DenseMap<const BasicBlock *, Instruction *> Receives;
  AllocaInst *Follows = nullptr, *LastMeeting = nullptr;
  GlobalVariable *Board = nullptr;
};

} // namespace

bool addFollowers(Function &F, const Skeleton &Bones, BasicBlock *Exit) {
  // A meeting could come between a warp that waits and the store that it waits for.
  if (!mayCopyTails(F, Bones, Exit) || (F.hasFnAttribute(SpinsAttribute) && mayMeet(Bones)))
    return false;
  Rewriter(F, Bones, Exit).run();
  return true;
}

} // namespace vkcc
