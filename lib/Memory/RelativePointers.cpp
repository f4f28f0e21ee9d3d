#include "Memory/RelativePointers.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include "llvm/Analysis/Utils/Local.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

constexpr StringLiteral MakesPointersAttribute = "vkcc.makes-pointers";

bool isStoredIn(const Value &Distance, const Value *Object) {
  return any_of(Distance.users(), [&](const User *U) {
    const auto *Store = dyn_cast<StoreInst>(U);
    return Store ? getUnderlyingObject(Store->getPointerOperand()) == Object
                 : isa<TruncInst>(U) && isStoredIn(*U, Object);
  });
}

/// Two arguments may well be the ends of one buffer. A pointer that was loaded may lead anywhere,
/// so its distance counts only if a variable keeps it relative to itself.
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
  return (all_of(Objects, IsKnown) || isStoredIn(I, Objects.back())) &&
         any_of(Objects, IsaPred<AllocaInst, GlobalVariable>) &&
         none_of(drop_begin(Objects, OfLeft),
                 [&](const Value *Object) { return is_contained(First, Object); });
}

void addAsIntegers(GetElementPtrInst &GEP) {
  if (GEP.getNumIndices() != 1 || isa<ConstantInt>(GEP.getOperand(1)))
    return;
  IRBuilder<> B(&GEP);
  Value *Offset = emitGEPOffset(&B, GEP.getDataLayout(), &GEP, /*NoAssumptions=*/true);
  Value *Address = B.CreateAdd(B.CreatePtrToInt(GEP.getOperand(0), B.getInt64Ty()), Offset);
  replaceAndErase(GEP, B.CreateIntToPtr(Address, GEP.getType()));
}

bool isOnlyComparedOrConverted(const GetElementPtrInst &GEP) {
  SmallSetVector<const Value *, 4> Pointers;
  Pointers.insert(&GEP);
  for (size_t Next = 0; Next != Pointers.size(); ++Next)
    for (const User *U : Pointers[Next]->users())
      if (isa<PHINode, SelectInst, FreezeInst, GetElementPtrInst>(U))
        Pointers.insert(U);
      else if (!isa<ICmpInst, PtrToIntInst>(U))
        return false;
  return true;
}

} // namespace

void allowRelativePointers(Program &P) {
  for (Function *Kernel : P.kernels()) {
    expandConstantExpressions(*Kernel);
    if (any_of(instructions(*Kernel), spansObjects))
      for (GetElementPtrInst *GEP : collect<GetElementPtrInst>(*Kernel))
        addAsIntegers(*GEP);
    if (any_of(instructions(*Kernel), IsaPred<IntToPtrInst>))
      Kernel->addFnAttr(MakesPointersAttribute);
  }
}

void restoreIntegerAddresses(Program &P) {
  for (Function *Kernel : P.kernels())
    if (Kernel->hasFnAttribute(MakesPointersAttribute))
      for (GetElementPtrInst *GEP : collect<GetElementPtrInst>(*Kernel))
        if (!GEP->isInBounds() && isOnlyComparedOrConverted(*GEP))
          addAsIntegers(*GEP);
}

} // namespace vkcc
