#include "Analysis/Origins.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

bool isDerived(const Value *V) {
  return V->getType()->isPointerTy() && isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst>(V);
}

} // namespace

Space Origin::space() const {
  return isa<AllocaInst>(Variable) ? Space::Private : spaceOf(*cast<GlobalVariable>(Variable));
}

uint64_t Origin::size(const Module &M) const {
  if (const auto *Local = dyn_cast<AllocaInst>(Variable))
    return *Local->getAllocationSize(M.getDataLayout());
  return sizeOf(M, cast<GlobalVariable>(Variable)->getValueType());
}

bool writesNothing(const Instruction &I) {
  return isa<LoadInst>(I) || builtinOf(&I) == Builtin::MatrixLoad;
}

bool readsNothing(const Instruction &I) {
  return isa<StoreInst>(I) || builtinOf(&I) == Builtin::MatrixStore;
}

bool movesMatrix(const Instruction &I) {
  return is_contained({Builtin::MatrixLoad, Builtin::MatrixStore}, builtinOf(&I));
}

Value *accessedPointer(Instruction &I) {
  if (movesMatrix(I))
    return I.getOperand(1);
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(I) ? I.getOperand(0)
                                                  : getLoadStorePointerOperand(&I);
}

Type *accessedType(const Instruction &I) {
  if (movesMatrix(I))
    return Type::getInt32Ty(I.getContext());
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(I) ? I.getOperand(1)->getType()
                                                  : getLoadStoreType(&I);
}

Origins::Origins(Function &F) {
  for (Instruction &I : instructions(F)) {
    discover(&I);
    if (builtinOf(&I) == Builtin::None || movesMatrix(I))
      for (Value *Operand : I.operands())
        if (isa<GlobalVariable>(Operand))
          discover(Operand);
  }
  for (size_t Next = 0; Next != All.size(); ++Next) // NOLINT(modernize-loop-convert): it grows.
    if (auto *Table = dyn_cast_or_null<GlobalVariable>(All[Next].Variable);
        Table && Table->hasInitializer())
      discoverInInitializer(*Table->getInitializer());
  propagate(F);

  Escaped.resize(All.size());
  for (const Value *Variable : InInitializers)
    Escaped |= direct(Variable);
  const bool MakesPointers = any_of(instructions(F), [&](const Instruction &I) {
    return I.getType()->isPointerTy() && direct(&I)[Anywhere];
  });
  for (Instruction &I : instructions(F))
    if ((isa<StoreInst>(I) && I.getOperand(0)->getType()->isPointerTy()) ||
        (isa<PtrToIntInst>(I) && !staysRelative(I, MakesPointers)))
      Escaped |= direct(I.getOperand(0));
}

/// Whether the address is only compared with or subtracted from another. The distance between two
/// objects leads from one to the other, if the function makes pointers from integers at all.
bool Origins::staysRelative(const Instruction &Address, bool MakesPointers) const {
  return all_of(Address.users(), [&](const User *U) {
    const Value *Left = nullptr;
    const Value *Right = nullptr;
    return isa<ICmpInst>(U) ||
           (match(U, m_Sub(m_PtrToInt(m_Value(Left)), m_PtrToInt(m_Value(Right)))) &&
            (!MakesPointers || (direct(Left) | direct(Right)).count() == 1));
  });
}

void Origins::discover(Value *V) {
  if (isa<AllocaInst, GlobalVariable>(V)) {
    if (Indices.try_emplace(V, All.size()).second)
      All.push_back({V, std::nullopt});
  } else if (builtinOf(V) == Builtin::ArgumentPointer) {
    const int Slot = constantOperand<int>(*cast<CallInst>(V), 0);
    Indices[V] = find_if(All, [&](const Origin &Old) { return Old.Slot == Slot; }) - All.begin();
    if (Indices[V] == All.size())
      All.push_back({nullptr, Slot});
  }
}

void Origins::discoverInInitializer(Constant &C) {
  if (isa<GlobalVariable>(C)) {
    discover(&C);
    InInitializers.push_back(&C);
  } else if (isa<ConstantExpr, ConstantAggregate>(C)) {
    for (Value *Operand : C.operands())
      discoverInInitializer(*cast<Constant>(Operand));
  }
}

SmallBitVector Origins::direct(const Value *Pointer) const {
  if (const auto Found = Derived.find(Pointer); Found != Derived.end())
    return Found->second;
  SmallBitVector Set(All.size());
  if (const auto Found = Indices.find(Pointer); Found != Indices.end())
    Set.set(Found->second);
  else if (builtinOf(Pointer) == Builtin::SharedWindow)
    for (const auto &[Index, Each] : enumerate(All))
      Set[Index] =
          Each.Variable && is_contained({Space::Shared, Space::DynamicShared}, Each.space());
  else if (!isa<ConstantData>(Pointer) && !isDerived(Pointer))
    Set.set(Anywhere);
  return Set;
}

void Origins::propagate(Function &F) {
  SetVector<const Instruction *> Pending;
  for (const BasicBlock *Block : post_order(&F))
    for (const Instruction &I : reverse(*Block))
      if (isDerived(&I))
        Pending.insert(&I);
  while (!Pending.empty()) {
    const Instruction *I = Pending.pop_back_val();
    SmallBitVector Set(All.size());
    for (const Value *Operand : I->operands())
      if (Operand->getType()->isPointerTy())
        Set |= direct(Operand);
    // An offset from null is how some code makes a pointer from an integer.
    if (isa<GetElementPtrInst>(I) && isa<ConstantPointerNull>(I->getOperand(0)))
      Set.set(Anywhere);
    if (Set == direct(I))
      continue;
    Derived[I] = std::move(Set);
    for (const User *U : I->users())
      if (isDerived(U))
        Pending.insert(cast<Instruction>(U));
  }
}

SmallBitVector Origins::of(const Value *Pointer) const {
  SmallBitVector Set = direct(Pointer);
  if (Set[Anywhere])
    Set |= Escaped;
  return Set;
}

} // namespace vkcc
