#include "Optimize/PromoteInLoops.h"

#include "Analysis/Evolution.h"
#include "Analysis/Origins.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "Optimize/Aliasing.h"
#include "Optimize/Lookahead.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace vkcc {
namespace {

/// Each takes a register.
constexpr size_t MaxElements = 16;
constexpr size_t MaxAccesses = 128;

struct Element {
  StoreInst *Store;
  SmallVector<Instruction *> Accesses;
};

struct Plan {
  Instruction *Before;
  BasicBlock *Header, *After;
  Value *Runs;
  SmallVector<Element> Elements;
};

/// Nothing if the loop reaches memory in other ways too, or meets other invocations.
SmallVector<Instruction *> plainAccesses(const Loop &L) {
  SmallVector<Instruction *> Accesses;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (isa<LoadInst, StoreInst>(I) && !I.isVolatile() && !I.isAtomic())
        Accesses.push_back(&I);
      else if (I.mayReadOrWriteMemory() && builtinOf(&I) != Builtin::Join)
        return {};
    }
  return Accesses;
}

/// The accesses to the element of `Store`, if all others are sure to miss it.
std::optional<Element> elementOf(StoreInst &Store, ArrayRef<Instruction *> Accesses,
                                 ScalarEvolution &Evolution) {
  Element Found{&Store, {}};
  Value *Own = Store.getPointerOperand();
  const auto SizeOf = [](const Instruction &I) -> int64_t {
    return sizeOf(*I.getModule(), accessedType(I));
  };
  for (Instruction *I : Accesses) {
    Value *Other = accessedPointer(*I);
    if (!mayShareMemory(Own, Other))
      continue;
    const std::optional<APInt> Distance =
        Evolution.computeConstantDifference(Evolution.getSCEV(Other), Evolution.getSCEV(Own));
    if (Distance && Distance->isZero() && accessedType(*I) == accessedType(Store))
      Found.Accesses.push_back(I);
    else if (!Distance || (Distance->slt(SizeOf(Store)) && Distance->sgt(-SizeOf(*I))))
      return std::nullopt;
  }
  return Found;
}

std::optional<Plan> plan(Loop &L, LoopEvolution &Known) {
  const SmallVector<Instruction *> Accesses = plainAccesses(L);
  if (!L.getLoopLatch() || Accesses.size() > MaxAccesses)
    return std::nullopt;
  SmallVector<Element> Elements;
  for (Instruction *I : Accesses) {
    auto *Store = dyn_cast<StoreInst>(I);
    if (Store && Elements.size() < MaxElements && L.isLoopInvariant(Store->getPointerOperand()) &&
        leadsToArgument(Store->getPointerOperand()) &&
        Known.Dominators.dominates(Store->getParent(), L.getLoopLatch()) &&
        none_of(Elements, [&](const Element &Each) { return is_contained(Each.Accesses, I); }))
      if (std::optional<Element> Found = elementOf(*Store, Accesses, Known.Evolution);
          Found && none_of(Found->Accesses, [&](const Instruction *Access) {
            return Access->getParent() == L.getHeader();
          }))
        Elements.push_back(std::move(*Found));
  }
  if (Elements.empty() ||
      !(L.getLoopPreheader() ||
        InsertPreheaderForLoop(&L, &Known.Dominators, &Known.Loops, nullptr, false)))
    return std::nullopt;
  Lookahead Ahead(L);
  if (!Ahead.knowsEnd())
    return std::nullopt;
  BasicBlock *Before = L.getLoopPreheader();
  IRBuilder<> B(Before->getTerminator());
  Lookahead::Iteration First =
      Ahead.start([&](PHINode &Phi) { return Phi.getIncomingValueForBlock(Before); });
  return Plan{Before->getTerminator(), L.getHeader(),
              SplitEdge(L.getHeader(), L.getExitBlock(), &Known.Dominators, &Known.Loops),
              Ahead.runs(B, First), std::move(Elements)};
}

void apply(const Plan &Wanted) {
  IRBuilder<> B(Wanted.Before);
  SmallVector<std::tuple<AllocaInst *, Value *, Align>> Moved;
  for (const Element &Each : Wanted.Elements) {
    AllocaInst *Local = createLocal(*Each.Store->getFunction(), accessedType(*Each.Store));
    B.CreateStore(PoisonValue::get(Local->getAllocatedType()), Local);
    Moved.emplace_back(Local, Each.Store->getPointerOperand(), Each.Store->getAlign());
    for (Instruction *I : Each.Accesses)
      I->setOperand(isa<StoreInst>(I), Local);
  }
  buildIf(B, Wanted.Runs, [&] {
    for (const auto &[Local, Address, Known] : Moved)
      B.CreateStore(B.CreateAlignedLoad(Local->getAllocatedType(), Address, Known), Local);
  });
  B.SetInsertPoint(Wanted.After->getFirstInsertionPt());
  buildIf(B, Wanted.Runs, [&] {
    for (const auto &[Local, Address, Known] : Moved)
      B.CreateAlignedStore(B.CreateLoad(Local->getAllocatedType(), Local), Address, Known);
  });
}

} // namespace

void promoteInLoops(Program &P) {
  if (P.Opts.OptLevel < 2 || P.Opts.CheckBounds)
    return;
  for (Function *Kernel : P.kernels()) {
    SmallVector<Plan> Plans;
    {
      LoopEvolution Known(*Kernel);
      for (Loop *L : Known.Loops.getLoopsInPreorder())
        if (std::optional<Plan> Found = L->isInnermost() ? plan(*L, Known) : std::nullopt)
          Plans.push_back(std::move(*Found));
    }
    for_each(Plans, apply);
    if (!Plans.empty())
      promoteLocals(*Kernel);
  }
}

} // namespace vkcc
