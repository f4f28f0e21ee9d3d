#include "Optimize/DescribeBarriers.h"

#include "Analysis/Origins.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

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
  uint64_t all() const { return Read | Written; }
  bool conflictsWith(const Traffic &Other) const {
    return ((Written & Other.all()) | (Read & Other.Written)) != 0;
  }
};

bool isBarrier(const Instruction &I) {
  return is_contained({Builtin::Barrier, Builtin::SubgroupBarrier, Builtin::WarpSync},
                      builtinOf(&I));
}

/// What the accesses of a kernel reach.
struct Reach : Origins {
  Reach(Function &Kernel, const abi::Kernel &Info) : Origins(Kernel) {
    for (const auto &Parameter : Info.parameters)
      for (const auto [Slot, Pointer] : enumerate(Info.pointers))
        if (Parameter.supply == abi::Supply::scratch && Pointer.offset == Parameter.offset)
          Locals = static_cast<int>(Slot);
  }

  /// The slot of the buffer for local variables, which no two invocations share.
  std::optional<int> Locals;
};

Traffic trafficOf(Instruction &I, const Reach &From) {
  const Value *Pointer = accessedPointer(I);
  if (!Pointer)
    return {};
  uint64_t Buffers = 0;
  const SmallBitVector Set = From.of(Pointer);
  for (const unsigned Index : Set.set_bits())
    if (const std::optional<int> Slot = From.all()[Index].Slot;
        Index == Origins::Anywhere || (Slot >= 0 && Slot != From.Locals))
      Buffers |=
          Slot && hasTrait(*I.getFunction(), Trait::Apart) ? uint64_t(1) << *Slot % 64 : UINT64_MAX;
  return writesNothing(I) ? Traffic{Buffers, 0} : Traffic{0, Buffers};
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

/// What may have happened before a barrier, and what may happen after it.
struct Sides {
  Traffic Before;
  Traffic After;
};

MapVector<Instruction *, Sides> findSides(Function &Kernel, const Reach &From) {
  ByBlock Own;
  for (Instruction &I : instructions(Kernel))
    Own[I.getParent()].add(trafficOf(I, From));
  ByBlock Before = spread(Kernel, Own, [](BasicBlock *Block) { return successors(Block); });
  ByBlock After = spread(Kernel, Own, [](BasicBlock *Block) { return predecessors(Block); });

  MapVector<Instruction *, Sides> Barriers;
  for (BasicBlock &Block : Kernel) {
    for (Instruction &I : reverse(Block))
      if (After[&Block].add(trafficOf(I, From)); isBarrier(I))
        Barriers[&I].After = After[&Block];
    for (Instruction &I : Block)
      if (Before[&Block].add(trafficOf(I, From)); isBarrier(I))
        Barriers[&I].Before = Before[&Block];
  }

  // The lanes of a warp may meet each at a `__syncwarp` of its own.
  auto OfWarps = make_filter_range(
      Barriers, [](const auto &Each) { return builtinOf(Each.first) == Builtin::WarpSync; });
  Sides Any;
  for (const Sides &Each : make_second_range(OfWarps)) {
    Any.Before.add(Each.Before);
    Any.After.add(Each.After);
  }
  for (auto &Each : OfWarps)
    Each.second = Any;
  return Barriers;
}

void describe(Program &P, Function &Kernel) {
  removeUnreachableBlocks(Kernel);
  expandConstantExpressions(Kernel);
  const Reach From(Kernel, P.info(Kernel));
  MDNode *Mark = MDNode::get(Kernel.getContext(), {});
  uint64_t Passed = 0;
  for (const auto &[Barrier, Around] : findSides(Kernel, From)) {
    const bool SharedOnly =
        builtinOf(Barrier) == Builtin::Barrier && !cast<CallInst>(Barrier)->arg_empty();
    if (SharedOnly || !Around.Before.conflictsWith(Around.After))
      Barrier->setMetadata(SharedOnlyMetadata, Mark);
    else
      Passed |= Around.Before.Written & Around.After.all();
  }
  for (Instruction &I : instructions(Kernel))
    if ((trafficOf(I, From).all() & Passed) != 0)
      I.setMetadata(CoherentMetadata, Mark);
}

} // namespace

void describeBarriers(Program &P) {
  for (Function *Kernel : P.kernels())
    if (any_of(instructions(*Kernel), isBarrier))
      describe(P, *Kernel);
}

} // namespace vkcc
