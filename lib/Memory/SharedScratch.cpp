#include "Memory/SharedScratch.h"

#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"
#include "Memory/Supplies.h"

namespace vkcc {
namespace {

/// It leaves 8 of 32 KiB for emulated warps.
constexpr uint64_t MostSharedBytes = 24 * 1024;

uint64_t sharedBytes(Function &Kernel) {
  expandConstantExpressions(Kernel);
  SmallPtrSet<const GlobalVariable *, 8> Seen;
  uint64_t Bytes = 0;
  for (Instruction &I : instructions(Kernel))
    for (const Value *Operand : I.operands())
      if (const auto *Variable = dyn_cast<GlobalVariable>(Operand);
          Variable && spaceOf(*Variable) == Space::Shared && Seen.insert(Variable).second)
        Bytes += sizeOf(*Kernel.getParent(), Variable->getValueType());
  return Bytes;
}

void orderBuffersAtBarriers(Function &Kernel) {
  for (CallInst *Call : collect<CallInst>(Kernel)) {
    Call->setMetadata(SharedOnlyMetadata, nullptr);
    if (IRBuilder<> B(Call); builtinOf(Call) == Builtin::Barrier && !Call->arg_empty())
      replaceAndErase(*Call, callBuiltin(B, Builtin::Barrier, B.getVoidTy()));
  }
}

void move(Program &P, Function &Kernel) {
  SmallVector<CallInst *> Accesses = collect<CallInst>(Kernel);
  erase_if(Accesses, [](const CallInst *Call) {
    return !isAccess(builtinOf(Call)) || !Access::of(*Call).isIn(Space::Shared);
  });
  DenseMap<const GlobalVariable *, uint32_t> Offsets;
  uint32_t Size = 16; // Never 0, which would mean another kind of version.
  for (const CallInst *Call : Accesses)
    if (const GlobalVariable *Variable = Access::of(*Call).Variable;
        Offsets.try_emplace(Variable, Size).second)
      Size = alignTo(Size + sizeOf(P.M, Variable->getValueType()), 16);
  P.info(Kernel).shared_scratch_size = Size;

  const int Slot = P.info(Kernel).pointers.size() - 1;
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto [Low, High] = slotWords(P, B, Slot);
  Value *Start = B.CreateMul(groupInDispatch(B), B.getInt32(Size));
  const bool Descriptors = P.Opts.Mode.pointers == abi::Pointers::descriptor;
  if (Descriptors)
    Start = B.CreateAdd(Start, Low);
  for (CallInst *Call : Accesses) {
    B.SetInsertPoint(Call);
    const Access Old = Access::of(*Call);
    Type *Element = Old.Variable->getValueType()->getArrayElementType();
    const unsigned Stride = sizeOf(P.M, Element);
    const Builtin Which = builtinOf(Call);
    Value *First =
        B.CreateLShr(B.CreateAdd(Start, B.getInt32(Offsets[Old.Variable])), Log2_32(Stride));
    Access New{.Index = B.CreateAdd(First, Old.Index), .Alignment = Stride};
    if (Which == Builtin::Load || Which == Builtin::Store)
      New.Shared = Old.isVolatile() ? Sharing::Volatile : Sharing::Coherent;
    if (Descriptors)
      New.Variable = descriptorView(P, Kernel, Slot, Element, New.Shared);
    else
      std::tie(New.Low, New.High, New.Stride) = std::tuple(Low, High, Stride);
    replaceAndErase(*Call,
                    New.call(B, Which, Call->getType(),
                             SmallVector<Value *>(drop_begin(Call->args(), Access::NumOperands))));
  }
  orderBuffersAtBarriers(Kernel);
}

} // namespace

void addSharedScratchVersions(Program &P) {
  if (P.Opts.Cuda)
    for (Function *Kernel : P.kernels())
      if (sourceName(*Kernel) == Kernel->getName() && sharedBytes(*Kernel) > MostSharedBytes)
        addSuppliedParameter(P, P.info(addVersion(P, *Kernel, Trait::SharedInScratch)),
                             abi::Supply::shared);
}

void moveSharedToScratch(Program &P) {
  for (Function *Kernel : P.kernels())
    if (hasTrait(*Kernel, Trait::SharedInScratch))
      move(P, *Kernel);
}

} // namespace vkcc
