#include "Optimize/FixableArguments.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include "llvm/ADT/PostOrderIterator.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

/// Each change of a value makes the driver compile the kernel again.
constexpr unsigned MaxInstructions = 6000;

class Finder {
public:
  Finder(Program &P, Function &Kernel)
      : Info(P.info(Kernel)), Kernel(Kernel), Loops(DominatorTree(Kernel)) {}

  void run() {
    const ReversePostOrderTraversal<Function *> Order(&Kernel);
    for (BasicBlock *Block : Order)
      for (Instruction &I : *Block)
        if (wouldFold(I))
          Foldable.insert(&I);
    // The best come first, since not all may fit.
    for (Instruction &I : instructions(Kernel))
      if (I.isIntDivRem())
        want(I.getOperand(1));
    // Once it has unrolled loops, the driver may put a local array in registers, and then search
    // those for each index that it does not know.
    if (!indexesLocalArray())
      for (const Loop *L : Loops.getLoopsInPreorder())
        wantCount(*L);
    for (Instruction &I : instructions(Kernel))
      if (Loops.getLoopFor(I.getParent()))
        wantStride(I);
    // A high word is nearly always the same, and without it much arithmetic needs only 32 bits.
    for (Instruction &I : instructions(Kernel))
      if (const std::optional<uint32_t> Offset = offsetOf(I);
          Offset && I.getType()->isIntegerTy(64))
        list(*Offset + 4, 4);
  }

private:
  /// Where the argument block has what `I` loads.
  std::optional<uint32_t> offsetOf(const Instruction &I) const {
    const auto *Load = dyn_cast<LoadInst>(&I);
    APInt Offset(64, 0);
    const auto *Parameter =
        Load
            ? dyn_cast<GlobalVariable>(Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
                  I.getDataLayout(), Offset, true))
            : nullptr;
    if (!Parameter || spaceOf(*Parameter) != Space::Parameter)
      return std::nullopt;
    return Info.parameters[slotOf(*Parameter)].offset + Offset.getSExtValue();
  }

  bool indexesLocalArray() const {
    return any_of(instructions(Kernel), [](const Instruction &I) {
      const auto *Step = dyn_cast<GetElementPtrInst>(&I);
      return Step && !Step->hasAllConstantIndices() && isa<AllocaInst>(getUnderlyingObject(Step));
    });
  }

  bool isKnown(const Value *V) const { return isa<Constant>(V) || Foldable.contains(V); }

  /// Whether `I` would be a constant if the integer arguments were.
  bool wouldFold(const Instruction &I) const {
    if (!I.getType()->isIntegerTy())
      return false;
    if (offsetOf(I) || builtinOf(&I) == Builtin::SpecConstant)
      return true;
    return isa<BinaryOperator, CastInst, ICmpInst, SelectInst, FreezeInst, IntrinsicInst>(I) &&
           all_of(I.operand_values(), [&](const Value *V) { return isKnown(V); });
  }

  /// Lists the words that `V` is computed from, if it needs nothing else.
  void want(const Value *V) {
    SmallVector<const Value *> Waiting{V};
    while (!Waiting.empty()) {
      const auto *I = dyn_cast<Instruction>(Waiting.pop_back_val());
      if (!I || !Foldable.contains(I) || !Wanted.insert(I).second)
        continue;
      if (const std::optional<uint32_t> Offset = offsetOf(*I))
        list(*Offset, sizeOf(*I->getModule(), I->getType()));
      else
        append_range(Waiting, I->operand_values());
    }
  }

  void list(uint32_t Offset, uint32_t Size) {
    for (uint32_t Word = alignDown(Offset, 4); Word - alignDown(Offset, 4) < Offset % 4 + Size;
         Word += 4) {
      // The runtime writes the pointers after it has chosen the pipeline.
      const bool InPointer = any_of(Info.pointers, [&](const abi::PointerSlot &Slot) {
        return Word + 4 > Slot.offset && Word < Slot.offset + 8;
      });
      if (!InPointer && Word < Info.arguments_size && Info.fixable.size() < VKCC_MOST_FIXED &&
          !is_contained(Info.fixable, Word))
        Info.fixable.push_back(Word);
    }
  }

  /// A counter that starts at a value of its invocation's has no known count, whatever its bound.
  void wantCount(const Loop &L) {
    for (const PHINode &Phi : L.getHeader()->phis()) {
      SmallVector<const Value *> Needed;
      SmallVector<const Value *> Counters{&Phi};
      for (const auto [Incoming, From] : zip(Phi.incoming_values(), Phi.blocks()))
        if (!L.contains(From))
          Needed.push_back(Incoming);
        else
          Counters.push_back(Incoming);
      if (!all_of(Needed, [&](const Value *V) { return isKnown(V); }))
        continue;
      for_each(Needed, [&](const Value *V) { want(V); });
      for (const Value *Counter : Counters)
        if (isa<Instruction>(Counter))
          for (const User *By : Counter->users())
            if (isa<ICmpInst>(By))
              for_each(By->operand_values(), [&](const Value *V) { want(V); });
    }
  }

  void wantStride(const Instruction &I) {
    if (const auto *Branch = dyn_cast<BranchInst>(&I); Branch && Branch->isConditional())
      want(Branch->getCondition());
    else if (isa<SelectInst>(I))
      want(I.getOperand(0));
    else if (I.getOpcode() == Instruction::Mul || I.isShift())
      for_each(I.operand_values(), [&](const Value *V) { want(V); });
  }

  abi::Kernel &Info;
  Function &Kernel;
  const LoopInfo Loops;
  SmallPtrSet<const Value *, 32> Foldable;
  SmallPtrSet<const Value *, 32> Wanted;
};

} // namespace

void findFixableArguments(Program &P) {
  if (P.Opts.OptLevel < 2 || P.Opts.checksMemory())
    return;
  for (Function *Kernel : P.kernels())
    if (Kernel->getInstructionCount() <= MaxInstructions)
      Finder(P, *Kernel).run();
}

} // namespace vkcc
