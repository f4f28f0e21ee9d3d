#include "Optimize/EarlyLoads.h"

#include "Analysis/Evolution.h"
#include "IR/Rewrite.h"
#include "Optimize/Aliasing.h"

namespace vkcc {
namespace {

/// Each word takes a register for as long as it has moved.
constexpr unsigned MaxWords = 16;
constexpr unsigned MaxDistance = 200;
/// Of the operations that compute an address.
constexpr unsigned MaxDepth = 8;

class Raiser {
public:
  explicit Raiser(ScalarEvolution &Evolution) : Evolution(Evolution) {}

  void visit(BasicBlock &Block) {
    restart();
    for (Instruction &I : Block) {
      auto *Store = dyn_cast<StoreInst>(&I);
      auto *Load = dyn_cast<LoadInst>(&I);
      if (Store && Store->isSimple()) {
        if (!Stores.empty() || leadsToBuffer(Store->getPointerOperand()))
          Stores.push_back(Store);
      } else if (Load && Load->isSimple()) {
        if (!Stores.empty() && leadsToBuffer(Load->getPointerOperand())) {
          if (!raise(*Load))
            restart();
          continue;
        }
      } else if (I.mayHaveSideEffects() || I.mayReadFromMemory()) {
        restart();
      }
      if (!Stores.empty())
        Passed.insert(&I);
      if (Passed.size() > MaxDistance)
        restart();
    }
    // Only now, since each move makes the analysis number the block anew.
    for (const auto &[Moved, Before] : std::exchange(Moves, {}))
      Moved->moveBefore(Before->getIterator());
  }

private:
  void restart() {
    Stores.clear();
    Passed.clear();
    Words = 0;
  }

  bool mayChange(StoreInst &Store, LoadInst &Load) const {
    if (!mayShareMemory(Store.getPointerOperand(), Load.getPointerOperand()))
      return false;
    const std::optional<APInt> After = Evolution.computeConstantDifference(
        Evolution.getSCEV(Load.getPointerOperand()), Evolution.getSCEV(Store.getPointerOperand()));
    const auto Size = [](Instruction &I) {
      return int64_t(sizeOf(*I.getModule(), getLoadStoreType(&I)));
    };
    return !After || (After->slt(Size(Store)) && After->sgt(-Size(Load)));
  }

  /// Lists what must move with `V`, operands first. Returns whether all of that can.
  bool collect(Value *V, SetVector<Instruction *> &Parts, unsigned Depth) const {
    auto *I = dyn_cast<Instruction>(V);
    if (!Passed.contains(I) || Parts.contains(I))
      return true;
    if (Depth == MaxDepth || !isa<BinaryOperator, CastInst, GetElementPtrInst>(I) ||
        I->isIntDivRem() ||
        !all_of(I->operand_values(), [&](Value *Each) { return collect(Each, Parts, Depth + 1); }))
      return false;
    Parts.insert(I);
    return true;
  }

  bool raise(LoadInst &Load) {
    SetVector<Instruction *> Parts;
    Words += divideCeil(sizeOf(*Load.getModule(), Load.getType()), 4);
    if (Words > MaxWords || !collect(Load.getPointerOperand(), Parts, 0) ||
        any_of(Stores, [&](StoreInst *Store) { return mayChange(*Store, Load); }))
      return false;
    Parts.insert(&Load);
    for (Instruction *Each : Parts) {
      Moves.emplace_back(Each, Stores.front());
      Passed.erase(Each);
    }
    return true;
  }

  ScalarEvolution &Evolution;
  /// Those that a load would have to pass.
  SmallVector<StoreInst *> Stores;
  /// All instructions from the first of those on.
  SmallPtrSet<const Instruction *, 32> Passed;
  SmallVector<std::pair<Instruction *, Instruction *>> Moves;
  unsigned Words = 0;
};

} // namespace

void raiseLoads(Program &P) {
  if (P.Opts.OptLevel < 2 || P.Opts.CheckBounds)
    return;
  for (Function *Kernel : P.kernels()) {
    LoopEvolution Known(*Kernel);
    Raiser Loads(Known.Evolution);
    for (BasicBlock &Block : *Kernel)
      Loads.visit(Block);
  }
}

} // namespace vkcc
