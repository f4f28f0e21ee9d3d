#include "Narrowing/Steps.h"

#include "llvm/Analysis/InstructionSimplify.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

bool isAccess(const Instruction &I) {
  return isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I);
}

/// A vector of doubles is stored as a vector of floats; integers need a look at each element.
bool needsSplitting(const Narrowing &N, Type *Ty) {
  return Ty->isAggregateType() ? N.narrowedIn(Ty) != NoWidths
                               : Ty->isVectorTy() && N.narrowedIn(Ty) == Int64;
}

Value *splitAccess(Instruction &Access) {
  Type *Ty = getLoadStoreType(&Access);
  Value *Pointer = getLoadStorePointerOperand(&Access);
  const auto *Vector = dyn_cast<FixedVectorType>(Ty);
  const unsigned Count = Vector            ? Vector->getNumElements()
                         : Ty->isArrayTy() ? Ty->getArrayNumElements()
                                           : Ty->getStructNumElements();
  const Align Alignment = std::min(getLoadStoreAlignment(&Access), Align(4));
  IRBuilder<> B(&Access);
  auto *Store = dyn_cast<StoreInst>(&Access);
  Value *Whole = Store ? Store->getValueOperand() : PoisonValue::get(Ty);
  for (unsigned Index = 0; Index != Count; ++Index) {
    Type *Part = GetElementPtrInst::getTypeAtIndex(Ty, Index);
    Value *Address = Vector ? B.CreateConstGEP1_32(Part, Pointer, Index)
                            : B.CreateConstGEP2_32(Ty, Pointer, 0, Index);
    Instruction *Single = nullptr;
    if (Store) {
      Single = B.CreateAlignedStore(Vector ? B.CreateExtractElement(Whole, Index)
                                           : B.CreateExtractValue(Whole, Index),
                                    Address, Alignment, Access.isVolatile());
    } else {
      Single = B.CreateAlignedLoad(Part, Address, Alignment, Access.isVolatile());
      Whole = Vector ? B.CreateInsertElement(Whole, Single, Index)
                     : B.CreateInsertValue(Whole, Single, Index);
    }
    for (const StringRef Sign : {SignedMetadata, UnsignedMetadata})
      Single->setMetadata(Sign, Access.getMetadata(Sign));
  }
  return Store ? Store : Whole;
}

/// `signbit` is a comparison of the bits with zero.
Value *expandSignTest(Instruction &I) {
  Value *Number = nullptr;
  if (!match(&I, m_SpecificICmp(CmpInst::ICMP_SLT, m_BitCast(m_Value(Number)), m_Zero())) ||
      !Number->getType()->isDoubleTy())
    return nullptr;
  IRBuilder<> B(&I);
  return B.CreateFCmpOLT(B.CreateCopySign(ConstantFP::get(B.getDoubleTy(), 1), Number),
                         ConstantFP::get(B.getDoubleTy(), 0));
}

/// The library's version would write 64-bit results.
Value *expandDivision(CallInst &Call) {
  if (!is_contained({"ldiv", "lldiv", "imaxdiv"}, Call.getCalledFunction()->getName()))
    return nullptr;
  IRBuilder<> B(&Call);
  for (const auto [Index, Opcode] : enumerate(std::array{Instruction::SDiv, Instruction::SRem}))
    B.CreateStore(B.CreateBinOp(Opcode, Call.getArgOperand(1), Call.getArgOperand(2)),
                  B.CreateConstGEP1_32(B.getInt64Ty(), Call.getArgOperand(0), Index));
  return &Call;
}

Value *exchangeFloat(AtomicCmpXchgInst &Exchange) {
  IRBuilder<> B(&Exchange);

  const auto ToStored = [&](Value *Bits) {
    Value *Real = B.CreateFPTrunc(B.CreateBitCast(Bits, B.getDoubleTy()), B.getFloatTy());
    return B.CreateBitCast(Real, B.getInt32Ty());
  };
  Value *Expected = ToStored(Exchange.getCompareOperand());
  Value *Pair = B.CreateAtomicCmpXchg(Exchange.getPointerOperand(), Expected,
                                      ToStored(Exchange.getNewValOperand()), {},
                                      Exchange.getSuccessOrdering(), Exchange.getFailureOrdering());
  Value *Old = B.CreateFPExt(B.CreateBitCast(B.CreateExtractValue(Pair, 0), B.getFloatTy()),
                             B.getDoubleTy());
  Value *Result = B.CreateInsertValue(PoisonValue::get(Exchange.getType()),
                                      B.CreateBitCast(Old, B.getInt64Ty()), 0);
  return B.CreateInsertValue(Result, B.CreateExtractValue(Pair, 1), 1);
}

/// The atomic operations of C++ carry a double as an integer. The casts that this adds cancel out,
/// unless the bits are used.
Value *accessAsDouble(const Narrowing &N, Instruction &Access) {
  const bool Stores = isa<StoreInst>(Access);
  const Position Object = N.objectAt(Access.getOperand(Stores));
  const Value *Carried = isa<LoadInst>(Access) ? &Access : Access.getOperand(!Stores);
  if (!Carried->getType()->isIntegerTy(64) || Access.hasMetadata(ExactMetadata) || !Object.In ||
      Object.reduced().In->Is != Shape::Kind::Double)
    return nullptr;
  if (!N.narrowedIn(*Object.In)) {
    exact(&Access);
    return nullptr;
  }
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Access))
    return exchangeFloat(*Exchange);
  IRBuilder<> B(&Access);
  Instruction *New = Access.clone();
  if (!isa<LoadInst>(Access))
    New->setOperand(!Stores, B.CreateBitCast(Access.getOperand(!Stores), B.getDoubleTy()));
  if (!Stores)
    New->mutateType(B.getDoubleTy());
  B.Insert(New);
  return Stores ? &Access : B.CreateBitCast(New, B.getInt64Ty());
}

bool lacksSign(const Instruction &I) {
  return !I.hasMetadata(SignedMetadata) && !I.hasMetadata(UnsignedMetadata);
}

/// The frames of a recursive function hold values, which have no sign and need not fit.
void keepFramesWide(AllocaInst &Frames) {
  Type *Ty = Frames.getAllocatedType();
  const auto OnlySaves = [&](const User *Slot) {
    return isa<GetElementPtrInst>(Slot) && cast<GEPOperator>(Slot)->getSourceElementType() == Ty &&
           all_of(Slot->users(), [](const User *U) {
             return isa<LoadInst, StoreInst>(U) && getLoadStoreType(U)->isIntegerTy(64) &&
                    lacksSign(*cast<Instruction>(U));
           });
  };
  if (!Ty->isArrayTy() || !Ty->getArrayElementType()->isIntegerTy(64) ||
      !all_of(Frames.users(), OnlySaves))
    return;
  Type *Words = ArrayType::get(Type::getInt32Ty(Ty->getContext()), 2);
  Frames.setAllocatedType(ArrayType::get(Words, Ty->getArrayNumElements()));
  for (User *Slot : Frames.users()) {
    cast<GetElementPtrInst>(Slot)->setSourceElementType(Frames.getAllocatedType());
    cast<GetElementPtrInst>(Slot)->setResultElementType(Words);
    for (User *Access : Slot->users())
      tag(*cast<Instruction>(Access), SavedMetadata);
  }
}

void findSigns(Narrowing &N, Function &Kernel) {
  for (Instruction &I : instructions(Kernel)) {
    if (!isAccess(I) || !lacksSign(I))
      continue;
    const Value *Pointer = I.getOperand(isa<StoreInst>(I) ? 1 : 0);
    const Position Object = N.objectAt(Pointer);
    if (const Shape *Number = Object.In ? N.Stored.numberAt(Object).In : nullptr;
        Number && Number->Is == Shape::Kind::Unsigned)
      tag(I, UnsignedMetadata);
  }
}

/// Tags the accesses through a pointer that was cast between `long` and `unsigned long`.
void findSignPuns(Narrowing &N, Function &Kernel) {
  SetVector<Value *> Punned;
  for (CallInst *Cast : callsOf(Kernel, Builtin::MarkCast)) {
    const Value *Source = Cast;
    while (builtinOf(Source) == Builtin::MarkCast && !N.shapeOperand(*Source, 1).Holds)
      Source = cast<CallInst>(Source)->getArgOperand(0);
    const Shape *From =
        builtinOf(Source) == Builtin::MarkCast ? N.shapeOperand(*Source, 1).RunOf : nullptr;
    const Shape *To = N.shapeOperand(*Cast, 2).RunOf;
    if (From && To && N.narrowedIn(*From) == Int64 && To->Holds == Int64 && From->Is != To->Is)
      Punned.insert(Cast);
  }
  for (size_t Next = 0; Next != Punned.size(); ++Next)
    for (User *By : Punned[Next]->users())
      if (By->getType()->isPointerTy() && !isa<LoadInst>(By))
        Punned.insert(By);
      else
        tag(*cast<Instruction>(By), SignPunMetadata);
}

} // namespace

void prepare(Narrowing &N, Function &Kernel) {
  markVariables(Kernel, N.Table);
  for (AllocaInst *Local : collect<AllocaInst>(Kernel))
    keepFramesWide(*Local);
  expandAll(Kernel, [&](Instruction &I) { return isAccess(I) ? accessAsDouble(N, I) : nullptr; });
  for (Instruction &I : instructions(Kernel))
    if (Value *Simple = isa<BitCastInst, ExtractValueInst>(I)
                            ? simplifyInstruction(&I, Kernel.getDataLayout())
                            : nullptr)
      I.replaceAllUsesWith(Simple);
  findSigns(N, Kernel);
  findSignPuns(N, Kernel);
  expandAll(Kernel, [&](Instruction &I) -> Value * {
    if (isa<LoadInst, StoreInst>(I))
      return needsSplitting(N, getLoadStoreType(&I)) ? splitAccess(I) : nullptr;
    if (auto *Call = dyn_cast<CallInst>(&I))
      return expandDivision(*Call);
    return expandSignTest(I);
  });
  removeDeadCode(Kernel);
}

} // namespace vkcc
