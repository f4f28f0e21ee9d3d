// The layout grows at one *open edge*, a `Flow`. A lane on that edge is heading for one of the
// original blocks; the local variable `Selector` says which, and `Pending` lists all that it may
// be.
//
//   placeBlock, for A -> B, C       sequence, with C ready        placeLoop
//
//          A                               |                          |
//        /   \                       selector == C ?               header <---+
//     {B}     {C}                      /       \                      |       |
//      :       :    each side         C      {others}             (the body)  |
//        \   /      goes as far       :        |                   |     |    |
//        merge      as it can          \      /                    |  continue
//          |                            merge                    break
//    {what is left}                       |                        |  {the exits}
//
// What holds throughout:
//
//   - Each original block is placed once. It is *ready* when the open edge has gathered all its
//     forward edges, so every lane that will run it in this iteration is on that edge.
//   - Every original edge is pending on exactly one open edge, or among the exits of one loop. A
//     branch stores the selector before its edges are moved.
//   - A construct is closed before the one around it goes on, so constructs nest. The only jump out
//     is to the `break` of the innermost loop; an exit from several loops takes one at a time.
//   - There are no phis meanwhile. Values travel in local variables, and `structurize` turns those
//     back into values at the end.
#include "Control/Structurize.h"

#include "IR/ArgumentWords.h"
#include "IR/Builtins.h"
#include "IR/Guards.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"

#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

/// Drivers and the validator recurse over the nesting. At this depth blocks wait until the layout
/// is back at half of it.
constexpr unsigned MaxDepth = 24;
/// After so many guards in a row, blocks wait for the next level out. Long runs then form a tree,
/// which keeps short the chains of dominators that the validator walks for every block.
constexpr unsigned MaxGuards = 8;

/// For each block, by its number, how many edges to it are gathered.
using Targets = std::map<unsigned, unsigned>;

void gather(Targets &Into, Targets From) {
  if (Into.size() < From.size())
    std::swap(Into, From);
  for (const auto &[Number, Count] : From)
    Into[Number] += Count;
}

/// An edge that leads nowhere yet.
struct Flow {
  BranchInst *Branch;
  unsigned Side;
  Targets Pending;

  void leadTo(BasicBlock *Block) const { Branch->setSuccessor(Side, Block); }
};

struct Scope {
  /// Null outside all loops.
  const Loop *Within = nullptr;
  BasicBlock *Break = nullptr;
  Targets Exits;
  unsigned Depth = 0;
};

class Structurizer {
public:
  Structurizer(Function &F, BasicBlock *Exit)
      : F(F), Exit(Exit), B(F.getContext()), Dominators(F), Loops(Dominators),
        Selector(createLocal(F, B.getInt32Ty(), "selector")) {
    for (BasicBlock *Block : ReversePostOrderTraversal(&F)) {
      Numbers[Block] = Blocks.size();
      Blocks.push_back(Block);
    }
    for (BasicBlock *Block : Blocks) {
      Needed.push_back(count_if(predecessors(Block),
                                [&](BasicBlock *From) { return Numbers[From] < Numbers[Block]; }));
    }
    for (const Loop *L : Loops.getLoopsInPreorder())
      if (hasUnrollTransformation(L) == TM_SuppressedByUser)
        Rolled.insert(L);
  }

  void run() {
    Scope Top;
    Flow Open = placeBlock(Blocks.front(), Top, 0);
    sequence(Open, Top, 0);
    append(Open, Exit);
  }

private:
  void append(const Flow &Open, BasicBlock *Block) {
    Open.leadTo(Block);
    if (Block != &F.back())
      Block->moveAfter(&F.back());
    B.SetInsertPoint(Block);
  }
  BasicBlock *newBlock(StringRef Name) { return BasicBlock::Create(F.getContext(), Name, &F); }
  Flow openEdge(Targets Pending) { return {B.CreateBr(B.GetInsertBlock()), 0, std::move(Pending)}; }
  Value *isHeadingFor(unsigned Number) {
    return B.CreateICmpEQ(B.CreateLoad(B.getInt32Ty(), Selector), B.getInt32(Number));
  }
  bool leaves(const Scope &In, unsigned Number) const {
    return In.Within && !In.Within->contains(Blocks[Number]);
  }

  std::optional<unsigned> firstReady(const Flow &Open, const Scope &In) const {
    for (const auto &[Number, Count] : Open.Pending)
      if (Count == Needed[Number] && Blocks[Number] != Exit &&
          !(In.Within && Blocks[Number] == In.Within->getHeader()))
        return Number;
    return std::nullopt;
  }

  /// Places blocks on `Open` as long as one is ready.
  void sequence(Flow &Open, Scope &In, unsigned Depth) {
    for (unsigned Guards = 0; Guards < MaxGuards || Depth == In.Depth;) {
      Unwinding = Depth > std::max(MaxDepth / 2, In.Depth + 1) && (Unwinding || Depth >= MaxDepth);
      const std::optional<unsigned> Next = Unwinding ? std::nullopt : firstReady(Open, In);
      if (!Next)
        return;
      Targets Others = std::move(Open.Pending);
      const auto Own = Others.extract(*Next);
      if (Others.empty()) {
        Open = place(Open, Blocks[*Next], In, Depth);
        continue;
      }
      ++Guards;
      append(Open, newBlock("guard"));
      BranchInst *Guard = B.CreateCondBr(isHeadingFor(*Next), Blocks[*Next], Blocks[*Next]);
      Flow Then = place({Guard, 0, {}}, Blocks[*Next], In, Depth + 1);
      sequence(Then, In, Depth + 1);
      Open = merge(Guard, std::move(Then), {Guard, 1, std::move(Others)});
    }
  }

  Flow place(const Flow &Open, BasicBlock *Block, Scope &In, unsigned Depth) {
    if (Loops.isLoopHeader(Block))
      return placeLoop(Open, *Loops.getLoopFor(Block), In, Depth);
    append(Open, Block);
    return placeBlock(Block, In, Depth);
  }

  /// Handles the branch at the end of `Block`, which is in place.
  Flow placeBlock(BasicBlock *Block, Scope &In, unsigned Depth) {
    auto *Branch = cast<BranchInst>(Block->getTerminator());
    const unsigned First = Numbers[Branch->getSuccessor(0)];
    B.SetInsertPoint(Branch);
    if (Branch->isUnconditional()) {
      B.CreateStore(B.getInt32(First), Selector);
      return {Branch, 0, {{First, 1}}};
    }
    const unsigned Second = Numbers[Branch->getSuccessor(1)];
    B.CreateStore(B.CreateSelect(Branch->getCondition(), B.getInt32(First), B.getInt32(Second)),
                  Selector);
    std::array Sides{Flow{Branch, 0, {{First, 1}}}, Flow{Branch, 1, {{Second, 1}}}};
    // A block of a loop has a successor in the loop, so at most one side leaves.
    for (const unsigned Side : {0, 1})
      if (leaves(In, Side == 0 ? First : Second)) {
        Sides[Side].leadTo(In.Break);
        gather(In.Exits, std::move(Sides[Side].Pending));
        return std::move(Sides[1 - Side]);
      }
    for (Flow &Side : Sides)
      sequence(Side, In, Depth + 1);
    return merge(Branch, std::move(Sides[0]), std::move(Sides[1]));
  }

  Flow merge(BranchInst *Header, Flow Then, Flow Else) {
    gather(Then.Pending, std::move(Else.Pending));
    B.SetInsertPoint(Header);
    if (Then.Branch == Header && Else.Branch == Header) {
      Flow Straight = openEdge(std::move(Then.Pending));
      Header->eraseFromParent();
      return Straight;
    }
    BasicBlock *Merge = newBlock("merge");
    callBuiltin(B, Builtin::SelectionMerge, B.getVoidTy(), {BlockAddress::get(Merge)});
    Else.leadTo(Merge);
    append(Then, Merge);
    return openEdge(std::move(Then.Pending));
  }

  /// The header gets an exit that is never taken, so that values leave the loop only through phis.
  Flow placeLoop(const Flow &Open, const Loop &L, Scope &Outer, unsigned Depth) {
    BasicBlock *Header = newBlock("loop");
    BasicBlock *Latch = newBlock("continue");
    Scope Inner{&L, newBlock("break"), {}, Depth + 1};
    append(Open, Header);
    B.CreateStore(PoisonValue::get(B.getInt32Ty()), Selector);
    Value *Never = guardedFalse(B, VKCC_GUARD_LOOP_VALUES, Numbers[L.getHeader()]);
    callBuiltin(B, Builtin::LoopMerge, B.getVoidTy(),
                {BlockAddress::get(Inner.Break), BlockAddress::get(Latch),
                 B.getInt32(Rolled.contains(&L))});
    append({B.CreateCondBr(Never, Inner.Break, Inner.Break), 1, {}}, L.getHeader());
    Flow Body = placeBlock(L.getHeader(), Inner, Inner.Depth);
    sequence(Body, Inner, Inner.Depth);
    append(Body, Latch);
    append(openEdge({}), Inner.Break);
    Latch->getTerminator()->setSuccessor(0, Header);

    // The exits that leave the outer loop too do so at once.
    std::array<Targets, 2> ByLeaving;
    for (const auto &Target : Inner.Exits)
      ByLeaving[leaves(Outer, Target.first)].insert(Target);
    auto &[Staying, Leaving] = ByLeaving;
    if (Leaving.empty())
      return openEdge(std::move(Staying));
    const bool TestLeaving = Leaving.size() < Staying.size();
    Value *Matches = nullptr;
    for (const unsigned Number : make_first_range(ByLeaving[TestLeaving]))
      Matches = Matches ? B.CreateOr(Matches, isHeadingFor(Number)) : isHeadingFor(Number);
    gather(Outer.Exits, std::move(Leaving));
    return {B.CreateCondBr(Matches, Outer.Break, Outer.Break), TestLeaving, std::move(Staying)};
  }

  Function &F;
  BasicBlock *Exit;
  IRBuilder<> B;
  DominatorTree Dominators;
  LoopInfo Loops;
  AllocaInst *Selector;
  SmallVector<BasicBlock *> Blocks;
  DenseMap<const BasicBlock *, unsigned> Numbers;
  /// The number of forward edges to each block.
  SmallVector<unsigned> Needed;
  SmallPtrSet<const Loop *, 4> Rolled;
  bool Unwinding = false;
};

/// The marks have done their work once no optimiser follows.
void lowerMarks(Function &F) {
  for (CallInst *Join : callsOf(F, Builtin::Join))
    Join->eraseFromParent();
  // Each test differs, or the driver would conclude one from another. No grid has so many groups.
  uint32_t Never = UINT32_MAX;
  for (CallInst *Opaque : callsOf(F, Builtin::OpaqueTrue)) {
    IRBuilder<> B(Opaque);
    replaceAndErase(*Opaque,
                    B.CreateICmpNE(pushWord(B, VKCC_PUSH_EXTRA_GROUPS), B.getInt32(Never--)));
  }
}

/// Each value that an exit block uses would need a phi over all the loop's breaks. So where those
/// are many, `if (c) { a(); break; }` becomes `if (c) a(); if (c) break;`. Requires that there is
/// no phi.
void pullInExits(Function &F) {
  constexpr size_t FewExits = 4;
  const LoopInfo Loops((DominatorTree(F)));
  SetVector<BasicBlock *> Chosen;
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock *> Exits;
    L->getUniqueExitBlocks(Exits);
    if (Exits.size() > FewExits)
      Chosen.insert_range(Exits);
  }
  for (BasicBlock *Exit : Chosen) {
    BasicBlock *Before = Exit->getSinglePredecessor();
    BasicBlock *After = Exit->getSingleSuccessor();
    if (!Before || !After || any_of(*Exit, [](const Instruction &I) {
          return isSubgroupOperation(I) || builtinOf(&I) == Builtin::Barrier;
        }))
      continue;
    auto *Branch = cast<BranchInst>(Before->getTerminator());
    const unsigned Side = Branch->getSuccessor(1) == Exit;
    BasicBlock *Again = BasicBlock::Create(F.getContext(), "again", &F);
    IRBuilder<>(Again).Insert(Branch->clone())->setSuccessor(Side, After);
    Branch->setSuccessor(1 - Side, Again);
    Exit->getTerminator()->setSuccessor(0, Again);
  }
}

/// The new graph has paths from a store to a load that no lane takes. Without this, the value would
/// seem to live around the enclosing loops.
void limitLifetimes(Function &F, ArrayRef<AllocaInst *> Slots) {
  const DominatorTree Dominators(F);
  Dominators.updateDFSNumbers();
  for (AllocaInst *Slot : Slots) {
    BasicBlock *Start = nullptr;
    for (User *U : Slot->users()) {
      BasicBlock *Block = cast<Instruction>(U)->getParent();
      Start = Start ? Dominators.findNearestCommonDominator(Start, Block) : Block;
    }
    if (!Start->isEntryBlock())
      new StoreInst(PoisonValue::get(Slot->getAllocatedType()), Slot, Start->begin());
  }
}

/// Visits only the blocks in which a value lives; `promoteLocals` visits all that a store
/// dominates.
void promoteShortLived(ArrayRef<AllocaInst *> Slots) {
  for (AllocaInst *Slot : Slots) {
    const auto Accesses = map_to_vector(Slot->users(), CastTo<Instruction>);
    SSAUpdater Updater;
    LoadAndStorePromoter(ArrayRef<const Instruction *>(Accesses), Updater).run(Accesses);
    Slot->eraseFromParent();
  }
}

/// On an edge of a branch, a select on the same condition is known.
void resolveSelectors(Function &F) {
  for (PHINode *Phi : collect<PHINode>(F))
    for (Use &Incoming : Phi->incoming_values()) {
      const auto *Select = dyn_cast<SelectInst>(Incoming);
      const auto *Branch = cast<BranchInst>(placeOf(Incoming));
      if (Select && Branch->isConditional() && Branch->getCondition() == Select->getCondition())
        Incoming = Select->getOperand(Branch->getSuccessor(0) == Phi->getParent() ? 1 : 2);
    }
}

void joinStraightBlocks(Function &F) {
  for (BasicBlock &Block : make_early_inc_range(F))
    if (const BasicBlock *Before = Block.getSinglePredecessor();
        Before && (Before->size() == 1 ||
                   builtinOf(Before->getTerminator()->getPrevNode()) != Builtin::LoopMerge))
      MergeBlockIntoPredecessor(&Block);
}

} // namespace

void structurize(Program &P) {
  for (Function *F : P.definitions()) {
    for (BasicBlock &Block : *F)
      ConstantFoldTerminator(&Block);
    BasicBlock *Exit = unifyExits(*F);
    lowerMarks(*F);
    SmallVector<AllocaInst *> Slots = demotePhis(*F);
    pullInExits(*F);
    Structurizer(*F, Exit).run();
    append_range(Slots, demoteUndominated(*F));
    limitLifetimes(*F, Slots);
    promoteShortLived(Slots);
    promoteLocals(*F);
    resolveSelectors(*F);
    removeDeadCode(*F);
    joinStraightBlocks(*F);
  }
}

} // namespace vkcc
