#include "Legalize/ShareCalls.h"

#include "IR/Rewire.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

/// In instructions after inlining. A loop must save at least `LeastSaving` of them.
constexpr uint64_t LargeSize = 6000;
constexpr uint64_t LeastSaving = 600;
/// A value that outlasts its step takes a register throughout the loop.
constexpr size_t MaxSteps = 48;

Function *definedCallee(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && !Call->getCalledFunction()->isDeclaration() ? Call->getCalledFunction() : nullptr;
}

/// The one call of a callee, which takes its operands from local variables.
struct SharedCall {
  BasicBlock *Block = nullptr;
  SmallVector<AllocaInst *, 3> Args;
  AllocaInst *Result = nullptr;
};

SharedCall createSharedCall(const CallInst &Like, BasicBlock *Next) {
  Function &F = *Next->getParent();
  SharedCall Shared{
      BasicBlock::Create(F.getContext(), "call", &F), {}, createLocal(F, Like.getType())};
  IRBuilder<> B(Shared.Block);
  SmallVector<Value *> Args;
  for (const Value *Arg : Like.args()) {
    AllocaInst *Slot = Shared.Args.emplace_back(createLocal(F, Arg->getType()));
    new StoreInst(PoisonValue::get(Arg->getType()), Slot, Next->begin());
    Args.push_back(B.CreateLoad(Arg->getType(), Slot));
  }
  B.CreateStore(B.CreateCall(Like.getCalledFunction(), Args), Shared.Result);
  B.CreateBr(Next);
  return Shared;
}

/// `Calls` are in one block, in order.
void buildSteps(ArrayRef<CallInst *> Calls) {
  BasicBlock *Before = Calls.front()->getParent();
  Function &F = *Before->getParent();
  SmallVector<BasicBlock *> Steps{Before->splitBasicBlock(Calls.front(), "step")};
  for (CallInst *Call : Calls)
    Steps.push_back(Steps.back()->splitBasicBlock(Call->getNextNode(), "step"));

  BasicBlock *Header = BasicBlock::Create(F.getContext(), "steps", &F);
  IRBuilder<> B(Before->getTerminator());
  AllocaInst *Counter = createLocal(F, B.getInt32Ty(), "step");
  B.CreateStore(B.getInt32(0), Counter);
  Before->getTerminator()->setSuccessor(0, Header);
  B.SetInsertPoint(Header);
  Value *Step = B.CreateLoad(B.getInt32Ty(), Counter);
  B.CreateStore(B.CreateAdd(Step, B.getInt32(1)), Counter);
  buildDispatch(B, Step, Steps);

  DenseMap<const Function *, SharedCall> ByCallee;
  for (const auto [Call, Next] : zip(Calls, drop_begin(Steps))) {
    SharedCall &Shared = ByCallee[Call->getCalledFunction()];
    if (!Shared.Block)
      Shared = createSharedCall(*Call, Header);
    B.SetInsertPoint(Call);
    for (const auto [Arg, Slot] : zip(Call->args(), Shared.Args))
      B.CreateStore(Arg, Slot);
    Call->getParent()->getTerminator()->setSuccessor(0, Shared.Block);
    B.SetInsertPoint(Next->begin());
    replaceAndErase(*Call, B.CreateLoad(Call->getType(), Shared.Result));
  }
}

class Sharer {
public:
  /// Works on `F` and its callees, and returns its size once they are inlined.
  uint64_t visit(Function &F) {
    if (const auto Known = Sizes.find(&F); Known != Sizes.end())
      return Known->second;
    uint64_t Size = 0;
    for (const Instruction &I : instructions(F))
      Size += definedCallee(I) ? visit(*definedCallee(I)) : 1;
    if (Size >= LargeSize) {
      for (BasicBlock *Block : to_vector(make_pointer_range(F)))
        Size -= shareIn(*Block);
      restoreSSA(F);
    }
    return Sizes[&F] = Size;
  }

private:
  /// Returns the saving.
  uint64_t shareIn(BasicBlock &Block) {
    SmallVector<CallInst *> All;
    for (Instruction &I : Block)
      if (definedCallee(I))
        All.push_back(cast<CallInst>(&I));
    uint64_t Total = 0;
    for (ArrayRef<CallInst *> Rest = All; !Rest.empty();) {
      const ArrayRef<CallInst *> Calls = Rest.take_back(MaxSteps);
      Rest = Rest.drop_back(Calls.size());
      SmallPtrSet<const Function *, 4> Seen;
      uint64_t Saving = 0;
      for (const CallInst *Call : Calls)
        if (!Seen.insert(Call->getCalledFunction()).second)
          Saving += Sizes.lookup(Call->getCalledFunction());
      if (Saving >= LeastSaving) {
        buildSteps(Calls);
        Total += Saving;
      }
    }
    return Total;
  }

  DenseMap<const Function *, uint64_t> Sizes;
};

} // namespace

void shareCalls(Program &P) {
  // Where doubles are native, calls are few and speed matters more.
  if (P.Opts.Mode.float64 != abi::Policy::emulate)
    return;
  Sharer Calls;
  for (Function *Kernel : P.kernels())
    Calls.visit(*Kernel);
}

} // namespace vkcc
