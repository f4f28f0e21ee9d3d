#include "Control/Spins.h"

#include "Analysis/Evolution.h"
#include "Analysis/Origins.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

bool staysTheSame(const Value *V, const Loop &L, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I))
    return true;
  return Depth != MaxDepth && !isa<PHINode>(I) && !I->mayReadOrWriteMemory() &&
         all_of(I->operands(),
                [&](const Value *Operand) { return staysTheSame(Operand, L, Depth + 1); });
}

bool has(const Loop &L, Builtin Which) {
  return any_of(L.blocks(), [&](const BasicBlock *Block) {
    return any_of(*Block, [&](const Instruction &I) { return builtinOf(&I) == Which; });
  });
}

/// An update that offers the same value each time cannot succeed until another thread has acted.
bool triesLock(const Instruction &I, const Loop &L) {
  using enum AtomicRMWInst::BinOp;
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return is_contained({Xchg, Or, And, Min, Max, UMin, UMax}, Update->getOperation()) &&
           staysTheSame(Update->getValOperand(), L);
  return isa<AtomicCmpXchgInst>(I) && staysTheSame(I.getOperand(1), L);
}

bool steers(const Instruction &Access, const Loop &L) {
  SmallSetVector<const Instruction *, 16> Reached;
  Reached.insert(&Access);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (const User *U : Reached[Next]->users())
      if (const auto *I = cast<Instruction>(U); L.contains(I))
        Reached.insert(I);
  return any_of(Reached, [](const Instruction *I) { return I->isTerminator(); });
}

bool spins(const Loop &L, const Origins &From) {
  const bool Fenced = isFenced(L);
  const auto OthersReach = [&](unsigned Index) {
    const Origin &Each = From.all()[Index];
    return !Each.Variable || is_contained({Space::Shared, Space::DynamicShared}, Each.space());
  };
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (const Value *Pointer = accessedPointer(I);
          Pointer && (onlyReads(I) || triesLock(I, L)) && polls(I, L, Fenced) && steers(I, L))
        if (const SmallBitVector Set = From.of(Pointer); any_of(Set.set_bits(), OthersReach))
          return true;
  return false;
}

bool spins(Function &Kernel) {
  removeUnreachableBlocks(Kernel);
  expandConstantExpressions(Kernel);
  const Origins From(Kernel);
  LoopEvolution Known(Kernel);
  return any_of(Known.Loops.getLoopsInPreorder(), [&](const Loop *L) {
    return !has(*L, Builtin::Barrier) && spins(*L, From) &&
           isa<SCEVCouldNotCompute>(Known.Evolution.getSymbolicMaxBackedgeTakenCount(L));
  });
}

} // namespace

bool mayPoll(const Function &Kernel) {
  return any_of(instructions(Kernel), [](const Instruction &I) {
    return I.isVolatile() || I.isAtomic() || builtinOf(&I) == Builtin::Fence;
  });
}

bool isFenced(const Loop &L) { return L.isInnermost() && has(L, Builtin::Fence); }

bool onlyReads(const Instruction &Access) {
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&Access))
    return match(Update->getValOperand(), m_Zero()) &&
           is_contained({AtomicRMWInst::Add, AtomicRMWInst::Or}, Update->getOperation());
  return isa<LoadInst>(Access) ||
         (isa<AtomicCmpXchgInst>(Access) && Access.getOperand(1) == Access.getOperand(2));
}

bool polls(Instruction &Access, const Loop &L, bool Fenced) {
  return (Fenced || Access.isVolatile() || Access.isAtomic()) &&
         staysTheSame(accessedPointer(Access), L);
}

void markSpins(Program &P) {
  for (Function *Kernel : P.kernels())
    if (P.Opts.Cuda && mayPoll(*Kernel) && spins(*Kernel))
      Kernel->addFnAttr(SpinsAttribute);
}

} // namespace vkcc
