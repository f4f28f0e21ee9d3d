#include "Optimize/Aliasing.h"

#include "Analysis/Origins.h"
#include "IR/Access.h"
#include "IR/Versions.h"

namespace vkcc {
namespace {

using Objects = SmallVector<const Value *, 4>;

Objects objectsOf(const Value *Pointer) {
  constexpr unsigned MaxSteps = 32;
  Objects Found;
  getUnderlyingObjects(Pointer, Found, nullptr, MaxSteps);
  // A pointer that is set under a condition starts as one of these.
  if (Found.size() > 1)
    erase_if(Found, IsaPred<ConstantPointerNull, UndefValue>);
  return Found;
}

bool isArgument(const Value *Object) { return builtinOf(Object) == Builtin::ArgumentPointer; }

bool mayBeOne(const Value *X, const Value *Y) {
  if (isArgument(X) && isArgument(Y)) {
    const auto Slot = [](const Value *V) { return constantOperand<int>(*cast<CallInst>(V), 0); };
    // The runtime's own buffers have negative slots.
    return Slot(X) == Slot(Y) || (!hasTrait(*cast<CallInst>(X)->getFunction(), Trait::Apart) &&
                                  Slot(X) >= 0 && Slot(Y) >= 0);
  }
  if ((isArgument(X) && builtinOf(Y) == Builtin::SharedWindow) ||
      (isArgument(Y) && builtinOf(X) == Builtin::SharedWindow))
    return false;
  const auto IsKnown = [](const Value *V) {
    return isArgument(V) || isa<AllocaInst, GlobalVariable>(V);
  };
  return X == Y || !IsKnown(X) || !IsKnown(Y);
}

} // namespace

bool mayShareMemory(const Value *Written, const Value *Other) {
  const Objects Others = objectsOf(Other);
  return any_of(objectsOf(Written), [&](const Value *X) {
    return any_of(Others, [&](const Value *Y) { return mayBeOne(X, Y); });
  });
}

bool leadsToArgument(const Value *Pointer) { return all_of(objectsOf(Pointer), isArgument); }

bool leadsToBuffer(const Value *Pointer) {
  return all_of(objectsOf(Pointer),
                [](const Value *Object) { return isArgument(Object) || isa<LoadInst>(Object); });
}

SmallVector<const Value *, 1> writtenPointers(const Instruction &I) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I) || readsNothing(I))
    return {accessedPointer(const_cast<Instruction &>(I))};
  if (const auto *Copy = dyn_cast<MemIntrinsic>(&I))
    return {Copy->getRawDest()};
  // Builtins reach only the runtime's buffers, and the library's functions their operands.
  SmallVector<const Value *, 1> Found;
  if (isa<CallInst>(I) && builtinOf(&I) == Builtin::None && I.mayWriteToMemory())
    for (const Value *Operand : cast<CallInst>(I).args())
      if (Operand->getType()->isPointerTy())
        Found.push_back(Operand);
  return Found;
}

SmallVector<const Value *> writtenObjects(const Function &Kernel) {
  SetVector<const Value *, SmallVector<const Value *>> Objects;
  for (const Instruction &I : instructions(Kernel))
    for (const Value *Pointer : writtenPointers(I))
      Objects.insert(getUnderlyingObject(Pointer));
  return Objects.takeVector();
}

AliasResult OriginAliasing::Result::alias(const MemoryLocation &X, const MemoryLocation &Y,
                                          AAQueryInfo &, const Instruction *) {
  return mayShareMemory(X.Ptr, Y.Ptr) ? AliasResult::MayAlias : AliasResult::NoAlias;
}

} // namespace vkcc
