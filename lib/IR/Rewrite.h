// Small tools for rewriting IR, shared by the passes.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// A builder that inserts before an instruction, takes its source location and simplifies.
class Builder : public IRBuilder<InstSimplifyFolder> {
public:
  explicit Builder(Instruction *Before)
      : IRBuilder(Before->getContext(), InstSimplifyFolder(Before->getDataLayout())) {
    SetInsertPoint(Before);
  }
};

/// Replaces `Old` by `New`, which is null if `Old` has no value, and erases it.
void replaceAndErase(Instruction &Old, Value *New);

/// The instructions of `F` that are a `T`, safe to iterate while `F` changes.
template <class T = Instruction> SmallVector<T *> collect(Function &F) {
  SmallVector<T *> Found;
  for (Instruction &I : instructions(F))
    if (auto *Match = dyn_cast<T>(&I))
      Found.push_back(Match);
  return Found;
}

/// The same, last first, so that splitting a block at each moves few instructions.
template <class T = Instruction> SmallVector<T *> collectBackwards(Function &F) {
  SmallVector<T *> Found = collect<T>(F);
  std::ranges::reverse(Found);
  return Found;
}

/// Offers every instruction to `Expand`, and then again those that it made, until none is left.
/// `Expand` returns the replacement, the instruction itself to have it erased, or null to keep it.
void expandAll(Function &F, function_ref<Value *(Instruction &)> Expand);

AllocaInst *createLocal(Function &F, Type *Ty, const Twine &Name = "");

/// Turns the allocas that are only loaded and stored into values.
void promoteLocals(Function &F);

/// Erases the instructions that have no effect, cycles of them too. Keeps all blocks and branches.
void removeDeadCode(Function &F);

/// The bytes that `V` has in memory, as an integer.
Value *toBits(IRBuilderBase &B, Value *V);
/// The `Ty` whose bytes are the low ones of the integer `Bits`.
Value *fromBits(IRBuilderBase &B, Value *Bits, Type *Ty);

Value *specConstant(IRBuilderBase &B, unsigned Id, unsigned Default);

/// Builds `if (Condition) Then();` at `B`, and leaves `B` after it.
void buildIf(IRBuilderBase &B, Value *Condition, function_ref<void()> Then);
void buildIfElse(IRBuilderBase &B, Value *Condition, function_ref<void()> Then,
                 function_ref<void()> Else);

/// Builds `for (i = 0; i != Count; ++i) Body(i);` at `B`, and leaves `B` after it.
void buildLoop(IRBuilderBase &B, Value *Count, function_ref<void(Value *)> Body);

/// Builds `State = Initial; do State = Step(State); while (again);` at `B`. `Step` returns the next
/// state and whether to go again. Returns the last state.
Value *buildDoWhile(IRBuilderBase &B, Value *Initial,
                    function_ref<std::pair<Value *, Value *>(Value *)> Step);

/// Makes the invocation fail just before `At` if `Condition` holds.
void failIf(Program &P, Instruction &At, Value *Condition, abi::SiteKind Kind, const Twine &Message,
            ArrayRef<Value *> Details = {});

/// The same, but the invocation goes on. That spares barriers the cost of an early return.
void reportIf(Program &P, Instruction &At, Value *Condition, const Twine &Message);

/// Erases the functions and variables that no kernel reaches.
void removeUnreached(Module &M);

/// Rewrites the constant expressions among the operands in `F` as instructions.
void expandConstantExpressions(Function &F);

inline uint64_t sizeOf(const Module &M, Type *Ty) { return M.getDataLayout().getTypeAllocSize(Ty); }

} // namespace vkcc
