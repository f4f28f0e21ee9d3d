#include "Optimize/LightBarriers.h"

#include "Memory/Origins.h"
#include "Support/Builtins.h"
#include "Support/Rewrite.h"

namespace vkcc {
namespace {

/// Sets of buffers, by bit. Several may share a bit.
struct Traffic {
  uint64_t Read = 0;
  uint64_t Written = 0;

  /// Returns whether anything is new.
  bool add(const Traffic &More) {
    const bool Grows = (More.Read & ~Read) != 0 || (More.Written & ~Written) != 0;
    Read |= More.Read;
    Written |= More.Written;
    return Grows;
  }
  bool conflictsWith(const Traffic &Other) const {
    return ((Written & (Other.Read | Other.Written)) | (Read & Other.Written)) != 0;
  }
};

bool isBarrier(const Instruction &I) {
  return is_contained({Builtin::Barrier, Builtin::SubgroupBarrier, Builtin::WarpSync},
                      builtinOf(&I));
}

Traffic trafficOf(Instruction &I, const Origins &From) {
  const Value *Pointer = accessedPointer(I);
  if (!Pointer)
    return {};
  uint64_t Buffers = 0;
  const SmallBitVector Set = From.of(Pointer);
  for (const unsigned Index : Set.set_bits())
    if (const std::optional<int> Slot = From.all()[Index].Slot;
        Index == Origins::Anywhere || Slot >= 0)
      Buffers |= Slot && runsApart(*I.getFunction()) ? uint64_t(1) << *Slot % 64 : UINT64_MAX;
  return isa<LoadInst>(I) ? Traffic{Buffers, 0} : Traffic{0, Buffers};
}

using ByBlock = DenseMap<const BasicBlock *, Traffic>;

/// For each block, the traffic of those from which `Next` leads to it.
template <class Neighbours> ByBlock spread(Function &F, const ByBlock &Own, Neighbours Next) {
  ByBlock Reaching;
  for (SetVector<BasicBlock *> Pending(from_range, make_pointer_range(F)); !Pending.empty();) {
    BasicBlock *Block = Pending.pop_back_val();
    Traffic All = Reaching.lookup(Block);
    All.add(Own.lookup(Block));
    for (BasicBlock *Other : Next(Block))
      if (Reaching[Other].add(All))
        Pending.insert(Other);
  }
  return Reaching;
}

void lighten(Function &Kernel) {
  removeUnreachableBlocks(Kernel);
  expandConstantExpressions(Kernel);
  const Origins From(Kernel);
  ByBlock Own;
  for (Instruction &I : instructions(Kernel))
    Own[I.getParent()].add(trafficOf(I, From));
  ByBlock Before = spread(Kernel, Own, [](BasicBlock *Block) { return successors(Block); });
  ByBlock After = spread(Kernel, Own, [](BasicBlock *Block) { return predecessors(Block); });

  for (BasicBlock &Block : Kernel) {
    SmallVector<Traffic> Later;
    for (Instruction &I : reverse(Block))
      if (After[&Block].add(trafficOf(I, From)); isBarrier(I))
        Later.push_back(After[&Block]);
    for (Instruction &I : Block)
      if (Before[&Block].add(trafficOf(I, From));
          isBarrier(I) && !Before[&Block].conflictsWith(Later.pop_back_val()))
        I.setMetadata(SharedOnlyMetadata, MDNode::get(I.getContext(), {}));
  }
}

} // namespace

void lightenBarriers(Program &P) {
  for (Function *Kernel : P.kernels())
    if (P.Opts.OptLevel != 0 && any_of(instructions(*Kernel), isBarrier))
      lighten(*Kernel);
}

} // namespace vkcc
