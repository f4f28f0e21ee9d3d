#include "Memory/RelativePointers.h"

#include "Support/Builtins.h"
#include "Support/Rewrite.h"

#include "llvm/Analysis/Utils/Local.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

/// Two arguments may well be the ends of one buffer.
bool spansObjects(const Instruction &I) {
  const Value *Left = nullptr;
  const Value *Right = nullptr;
  if (!match(&I, m_Sub(m_PtrToInt(m_Value(Left)), m_PtrToInt(m_Value(Right)))))
    return false;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Left, Objects, nullptr, /*MaxLookup=*/0);
  const size_t OfLeft = Objects.size();
  getUnderlyingObjects(Right, Objects, nullptr, /*MaxLookup=*/0);
  const ArrayRef First = ArrayRef(Objects).take_front(OfLeft);
  const auto IsKnown = [](const Value *Object) {
    return isa<AllocaInst, GlobalVariable>(Object) || builtinOf(Object) == Builtin::ArgumentPointer;
  };
  return all_of(Objects, IsKnown) && any_of(Objects, IsaPred<AllocaInst, GlobalVariable>) &&
         none_of(drop_begin(Objects, OfLeft),
                 [&](const Value *Object) { return is_contained(First, Object); });
}

} // namespace

void allowRelativePointers(Program &P) {
  for (Function *Kernel : P.kernels()) {
    expandConstantExpressions(*Kernel);
    if (none_of(instructions(*Kernel), spansObjects))
      continue;
    for (GetElementPtrInst *GEP : collect<GetElementPtrInst>(*Kernel)) {
      if (GEP->getNumIndices() != 1 || isa<ConstantInt>(GEP->getOperand(1)))
        continue;
      IRBuilder<> B(GEP);
      Value *Offset = emitGEPOffset(&B, P.M.getDataLayout(), GEP, /*NoAssumptions=*/true);
      Value *Address = B.CreateAdd(B.CreatePtrToInt(GEP->getOperand(0), B.getInt64Ty()), Offset);
      replaceAndErase(*GEP, B.CreateIntToPtr(Address, GEP->getType()));
    }
  }
}

} // namespace vkcc
