#include "Memory/Regions.h"

#include "IR/Access.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

#include "llvm/ADT/IntEqClasses.h"

#include <fmt/format.h>

namespace vkcc {
namespace {

using namespace PatternMatch;

/// A SPIR-V instruction lists the elements of a table, and holds at most 65,535 words.
constexpr uint64_t MaxConstantBytes = 255 * 1024;
constexpr uint64_t MaxSharedBytes = 1024 * 1024;

Space classOf(Space Where) { return Where == Space::DynamicShared ? Space::Shared : Where; }

/// The element that `I` asks of an array.
Type *wantedElement(const Instruction &I, Space Where) {
  Type *Ty = accessedType(I);
  const unsigned Bits = I.getDataLayout().getTypeSizeInBits(Ty);
  if (I.isAtomic() && Where != Space::Private) {
    const auto *Update = dyn_cast<AtomicRMWInst>(&I);
    return Update && Update->isFloatingPointOperation()
               ? Ty
               : Type::getIntNTy(I.getContext(), Bits == 64 ? 64 : 32);
  }
  const bool Aligned =
      I.isAtomic() || movesMatrix(I) || getLoadStoreAlignment(&I).value() * 8 >= Bits;
  return Aligned && (Ty->isFloatTy() || Ty->isDoubleTy()) ? Ty : Type::getInt32Ty(I.getContext());
}

} // namespace

Regions::Regions(Program &P, Function &F, const Origins &From)
    : P(P), F(F), From(From), Places(From.all().size()) {
  group();
  chooseElements();
  if (P.Opts.Mode.small_storage == abi::SmallStorage::native &&
      !hasTrait(F, Trait::SharedInScratch))
    chooseSmallElements();
  std::map<Space, uint64_t> Totals;
  for (const Region &R : All) {
    uint64_t &Total = Totals[classOf(R.Where)];
    Total = R.Where == Space::Constant ? std::max(Total, R.Size) : SaturatingAdd(Total, R.Size);
  }
  for (const auto &[Where, Name, Limit] :
       {std::tuple(Space::Private, "local variables", MaxPrivateBytes),
        std::tuple(Space::Shared, "shared variables", MaxSharedBytes),
        std::tuple(Space::Constant, "constant tables", MaxConstantBytes)})
    if (Totals[Where] > Limit) {
      P.Diags.error(F, fmt::format("the {} of '{}' take {} bytes, past the limit of {} KiB; keep "
                                   "the data in a buffer",
                                   Name, sourceName(F).str(), Totals[Where], Limit / 1024));
      return;
    }
  for (Region &R : All)
    if (R.Element)
      createStorage(R);
}

void Regions::group() {
  const ArrayRef<Origin> Each = From.all();
  IntEqClasses Together(Each.size());
  for (Instruction &I : instructions(F))
    if (const Value *Pointer = builtinOf(&I) == Builtin::SharedWindow ? &I : accessedPointer(I)) {
      SmallDenseMap<Space, unsigned> First;
      const SmallBitVector Set = From.of(Pointer);
      for (const unsigned Index : Set.set_bits())
        if (Each[Index].Variable)
          Together.join(First.try_emplace(classOf(Each[Index].space()), Index).first->second,
                        Index);
    }

  DenseMap<unsigned, Region *> OfLeader;
  // Memory that is sized at launch ends its region.
  for (const bool Dynamic : {false, true})
    for (const auto &[Index, Member] : enumerate(Each)) {
      if (!Member.Variable || (Member.space() == Space::DynamicShared) != Dynamic)
        continue;
      Region *&R = OfLeader[Together.findLeader(Index)];
      if (!R) {
        R = &All.emplace_back();
        R->Tag = firstTag(classOf(Member.space())) + All.size();
      }
      R->Where = Member.space();
      const Align Wanted = Member.Variable->getPointerAlignment(F.getDataLayout());
      Places[Index] = {R, alignTo(R->Size, std::max(Wanted, Align(4)))};
      R->Size = Places[Index].second + Member.size(P.M);
    }
}

void Regions::chooseElements() {
  Type *Word = Type::getInt32Ty(F.getContext());
  Type *Long = Type::getInt64Ty(F.getContext());
  SmallPtrSet<const Region *, 4> HasWideAtomics;
  for (Instruction &I : instructions(F))
    if (const Value *Pointer = accessedPointer(I)) {
      const SmallBitVector Set = From.of(Pointer);
      for (const unsigned Index : Set.set_bits())
        if (Region *R = Places[Index].first) {
          Type *Wanted = wantedElement(I, R->Where);
          if (I.isAtomic() && classOf(R->Where) == Space::Shared && sizeOf(P.M, Wanted) == 8)
            HasWideAtomics.insert(R);
          if (Wanted->isDoubleTy() && !P.Opts.nativeFloat64())
            Wanted = Word;
          R->Element = !R->Element || R->Element == Wanted ? Wanted
                       : HasWideAtomics.contains(R)        ? Long
                                                           : Word;
        }
    }
}

/// A wider store would be cut into parts, and two that race could then leave a mixture.
void Regions::chooseSmallElements() {
  // The sizes that are stored, as bits. 4 stands for any that needs words.
  SmallMapVector<Region *, uint64_t, 4> Stored;
  for (Instruction &I : instructions(F))
    if (const Value *Pointer = accessedPointer(I)) {
      const uint64_t Size = sizeOf(P.M, accessedType(I));
      const bool Small = Size < 4 && !I.isAtomic() && getLoadStoreAlignment(&I) >= Size;
      const bool MayBeSplit = writesNothing(I) && !I.isAtomic() && !I.isVolatile();
      const SmallBitVector Set = From.of(Pointer);
      for (const unsigned Index : Set.set_bits())
        if (Region *R = Places[Index].first; R && classOf(R->Where) == Space::Shared)
          Stored[R] |= MayBeSplit ? 0 : Small ? Size : 4;
    }
  for (const auto &[R, Sizes] : Stored)
    if (Sizes == 1 || Sizes == 2)
      R->Element = Type::getIntNTy(F.getContext(), 8 * Sizes);
}

void Regions::touchLocals() const {
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (const Region &R : All)
    if (R.Where == Space::Private && R.Storage)
      Access{.Variable = R.Storage}.call(B, Builtin::Store, B.getVoidTy(),
                                         {Constant::getNullValue(R.Element)});
}

void Regions::createStorage(Region &R) {
  const uint64_t ElementSize = sizeOf(P.M, R.Element);
  const uint64_t Count =
      std::max<uint64_t>(divideCeil(R.Size, ElementSize), R.Where != Space::DynamicShared);
  Constant *Contents = nullptr;
  if (R.Where == Space::Constant) {
    SmallVector<char> Bytes(Count * ElementSize);
    for (const auto &[Member, Place] : zip(From.all(), Places))
      if (Place.first == &R)
        writeConstant(*cast<GlobalVariable>(Member.Variable)->getInitializer(),
                      MutableArrayRef(Bytes).drop_front(Place.second));
    Contents = ConstantDataArray::getRaw({Bytes.data(), Bytes.size()}, Count, R.Element);
    for (GlobalVariable &Old : P.M.globals())
      if (Old.hasInitializer() && Old.getInitializer() == Contents) {
        R.Storage = &Old;
        return;
      }
  }
  R.Storage = createVariable(P.M, ArrayType::get(R.Element, Count), R.Where, "region");
  if (Contents)
    R.Storage->setInitializer(Contents);
}

void Regions::writeConstant(const Constant &C, MutableArrayRef<char> Bytes) {
  const DataLayout &Layout = P.M.getDataLayout();
  Type *Ty = C.getType();
  const auto WriteBits = [&](const APInt &Bits) {
    StoreIntToMemory(Bits, reinterpret_cast<uint8_t *>(Bytes.data()), Layout.getTypeStoreSize(Ty));
  };
  if (C.isNullValue() || isa<UndefValue>(C))
    return;
  if (const auto *Data = dyn_cast<ConstantDataSequential>(&C)) {
    copy(Data->getRawDataValues(), Bytes.begin());
  } else if (isa<ConstantAggregate>(C)) {
    auto *Struct = dyn_cast<StructType>(Ty);
    for (const auto &[Index, Member] : enumerate(C.operands()))
      writeConstant(*cast<Constant>(Member),
                    Bytes.drop_front(Struct
                                         ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                                         : Index * sizeOf(P.M, Member->getType())));
  } else if (const auto *Integer = dyn_cast<ConstantInt>(&C)) {
    WriteBits(Integer->getValue());
  } else if (const auto *Real = dyn_cast<ConstantFP>(&C)) {
    WriteBits(Real->getValue().bitcastToAPInt());
  } else if (const unsigned Opcode = Operator::getOpcode(&C);
             (Opcode == Instruction::IntToPtr || Opcode == Instruction::PtrToInt) &&
             sizeOf(P.M, Ty) == 8) {
    writeConstant(*cast<Constant>(C.getOperand(0)), Bytes);
  } else {
    APInt Offset(64, 0);
    const Value *Base =
        Ty->isPointerTy() ? C.stripAndAccumulateConstantOffsets(Layout, Offset, true) : nullptr;
    if (const APInt *Number = nullptr; Base && match(Base, m_IntToPtr(m_APInt(Number))))
      return WriteBits(Offset + Number->zextOrTrunc(64));
    if (!isa_and_nonnull<GlobalVariable>(Base))
      return P.Diags.error(F, "a constant that '" + sourceName(F) +
                                  "' uses is computed from an address; compute it in the kernel");
    const unsigned Index = From.indexOf(Base);
    WriteBits(Offset + Make_64(of(Index)->Tag, offsetOf(Index)));
  }
}

} // namespace vkcc
