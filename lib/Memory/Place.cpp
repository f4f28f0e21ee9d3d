#include "Memory/Place.h"

#include "Analysis/Origins.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

#include "llvm/Transforms/Utils/LowerAtomic.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

constexpr uint64_t MaxUsefulAlignment = 16;

bool hasInstruction(AtomicRMWInst::BinOp Operation) {
  using enum AtomicRMWInst::BinOp;
  return is_contained({Xchg, Add, Sub, And, Or, Xor, Min, Max, UMin, UMax}, Operation);
}

Value *partOf(IRBuilderBase &B, Value *Bits, uint64_t Offset, Type *Ty) {
  const auto *Words = dyn_cast<FixedVectorType>(Ty);
  if (!Words)
    return fromBits(B, B.CreateLShr(Bits, 8 * Offset), Ty);
  Value *Vector = PoisonValue::get(Ty);
  for (uint64_t Index = 0; Index != Words->getNumElements(); ++Index)
    Vector =
        B.CreateInsertElement(Vector, partOf(B, Bits, Offset + 4 * Index, B.getInt32Ty()), Index);
  return Vector;
}

/// LLVM's own search gives up after six operations, and an index in a tile has more.
unsigned trailingZeros(const Value *V, const DataLayout &Layout, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  const auto *Step = dyn_cast<BinaryOperator>(V);
  if (!Step || Depth == MaxDepth ||
      !is_contained({Instruction::Add, Instruction::Mul}, Step->getOpcode()))
    return computeKnownBits(V, Layout).countMinTrailingZeros();
  const unsigned Left = trailingZeros(Step->getOperand(0), Layout, Depth + 1);
  const unsigned Right = trailingZeros(Step->getOperand(1), Layout, Depth + 1);
  return Step->getOpcode() == Instruction::Add ? std::min(Left, Right) : Left + Right;
}

} // namespace

unsigned Place::elementSize() const { return In ? sizeOf(P.M, In->Element) : 4; }

Value *Place::moveMatrix(CallInst &Call) {
  const Align Known(8);
  const Cell First = locate(0, In ? In->Element : B.getInt32Ty(), Known, false);
  SmallVector<Value *, 3> Rest(drop_begin(Call.args(), 2));
  Rest[0] = B.CreateLShr(Rest[0], Log2_32(elementSize()));
  return First.Where.call(B, readsNothing(Call) ? Builtin::MatrixWrite : Builtin::MatrixRead,
                          Call.getType(), Rest);
}

Value *Place::perform(Instruction &I) {
  if (movesMatrix(I))
    return moveMatrix(cast<CallInst>(I));
  Type *Ty = accessedType(I);
  if (I.isAtomic() && (!In || In->Where == Space::Shared || In->Where == Space::DynamicShared))
    return atomic(I);
  Align Known = isa<LoadInst, StoreInst>(I) ? getLoadStoreAlignment(&I) : Align(sizeOf(P.M, Ty));
  if (In && isa<Constant>(At.Low))
    Known = std::max(Known, commonAlignment(Align(8), At.Granule | At.Offset));
  if (auto *Store = dyn_cast<StoreInst>(&I)) {
    store(Store->getValueOperand(), Known);
    return nullptr;
  }
  Value *Old = load(Ty, Known);
  if (!isa<LoadInst>(I))
    store(updated(I, Old), Known);
  return Old;
}

Place::Cell Place::locate(unsigned Offset, Type *Ty, Align Known, bool Atomic) {
  const unsigned Size = sizeOf(P.M, Ty);
  const bool SmallAccess =
      In ? elementSize() < 4
         : Size < 4 && !Atomic && P.Opts.Mode.small_storage == abi::SmallStorage::native;
  Cell Found{{}, In && !SmallAccess ? In->Element : Size < 4 ? B.getInt32Ty() : Ty};
  Found.Where.Shared = Atomic ? Sharing::None : Shared;
  const int64_t Unit = In ? elementSize() : SmallAccess ? Size : sizeOf(P.M, Found.Ty);
  Found.Where.SmallSize = SmallAccess ? Unit : 0;
  Known = commonAlignment(Known, Offset);
  Pointer Here = At;
  Here.Offset += Offset;
  const auto ShiftOf = [&](Value *Bytes) {
    return B.CreateZExt(B.CreateShl(B.CreateAnd(Bytes, Unit - 1), 3), Found.Ty);
  };

  if (In || Slot) {
    Found.Where.Variable =
        In ? In->Storage
           : descriptorView(P, *B.GetInsertBlock()->getParent(), *Slot,
                            SmallAccess ? B.getIntNTy(8 * Size) : Found.Ty, Found.Where.Shared);
    // Constant offsets stay recognisable in the index, so that the driver can join accesses.
    const int64_t Within = Here.Offset & (Unit - 1);
    Value *Fixed = B.getInt32(Lo_32((std::exchange(Here.Offset, 0) - Within) / Unit));
    if (Here.Granule % Unit == 0 && (isa<Constant>(Here.Low) || (Within == 0 && Size == Unit))) {
      Found.Where.Index = B.CreateAdd(
          B.CreateAdd(B.CreateAShr(Here.Low, Log2_64(Unit)), Here.distance(B, Unit)), Fixed);
      Found.Shift = Size < Unit ? ShiftOf(B.getInt32(Within)) : nullptr;
    } else {
      // A descriptor reaches 2 GiB at most, so only a place before the start is negative.
      Here.Offset = Within;
      Value *Bytes = B.CreateAdd(Here.Low, Here.distance(B, 1));
      // The driver joins accesses only if the index shows their alignment.
      const unsigned Zeros =
          std::clamp(trailingZeros(Bytes, P.M.getDataLayout()), Log2_64(Unit), 4U);
      Found.Where.Index =
          B.CreateAdd(B.CreateShl(B.CreateAShr(Bytes, Zeros), Zeros - Log2_64(Unit)), Fixed);
      Found.Shift = Size < Unit ? ShiftOf(Bytes) : nullptr;
    }
    return Found;
  }

  if (Size < Unit) {
    Here = Here.folded(B);
    Found.Shift = ShiftOf(Here.Low);
    Here.Low = B.CreateAnd(Here.Low, B.getInt32(-4));
    Known = Align(4);
  }
  setAddress(Found.Where, Here, std::max<int64_t>(Unit, 2));
  Found.Where.Alignment = std::min(Known.value(), MaxUsefulAlignment);
  return Found;
}

/// NVIDIA takes `Index * Stride` for an unsigned word, so a negative index borrows from the base.
/// That is skipped when the launch says that the base is the start of a buffer.
void Place::setAddress(Access &Where, Pointer Here, int64_t Stride) {
  if (Here.Granule % Stride != 0 && Stride % Here.Granule == 0) {
    // The index may be a multiple of what the access needs.
    const unsigned Shift = Log2_64(Stride / Here.Granule);
    if (computeKnownBits(Here.Index, P.M.getDataLayout()).countMinTrailingZeros() >= Shift) {
      Here.Index = B.CreateAShr(Here.Index, Shift);
      Here.Granule = Stride;
    }
  }
  if (Here.Granule % Stride != 0)
    Here = Here.folded(B);
  const int64_t Within = Here.Offset & (Stride - 1);
  Here.Offset -= Within;
  const Pointer Base = Pointer{Here.Low, Here.High, nullptr, 0, Within}.folded(B);
  Value *Index = Here.distance(B, Stride);
  Value *Borrow =
      isKnownNonNegative(Index, P.M.getDataLayout()) ? B.getInt32(0) : B.CreateAShr(Index, 31);
  if (!Here.Interior)
    Borrow = B.CreateMul(Borrow, specConstant(B, VKCC_SPEC_INTERIOR, 1));
  Where.Low = Base.Low;
  Where.High = B.CreateAdd(Base.High, Borrow);
  Where.Index = B.CreateSub(Index, B.CreateShl(Borrow, 32 - Log2_64(Stride)));
  Where.Stride = Stride;
}

/// The offsets and types of the accesses that make up one of type `Ty`.
SmallVector<std::pair<unsigned, Type *>> Place::pieces(Type *Ty, Align Known) const {
  const unsigned Size = P.M.getDataLayout().getTypeStoreSize(Ty);
  // A volatile 64-bit value must not tear.
  const bool Whole =
      In ? In->Element == Ty || (Size == 8 && In->Element->isIntegerTy(64))
         : Ty->isFloatTy() || Ty->isVectorTy() || (Ty->isDoubleTy() && P.Opts.nativeFloat64()) ||
               (Ty->isIntegerTy(64) && Shared == Sharing::Volatile && P.Opts.nativeInt64());
  if (Whole && Known >= Size)
    return {{0, Ty}};
  // Nor must a flag be parted from the value beside it, as far as the driver keeps a vector whole.
  if (!In && Shared == Sharing::Volatile && (Size == 8 || Size == 16) && Known >= Size)
    return {{0, FixedVectorType::get(B.getInt32Ty(), Size / 4)}};
  SmallVector<std::pair<unsigned, Type *>> Pieces;
  unsigned Next = std::min<uint64_t>({Known.value(), 4, elementSize()});
  for (unsigned Done = 0; Done < Size; Done += Next) {
    Next = std::min(Next, bit_floor(Size - Done));
    Pieces.emplace_back(Done, B.getIntNTy(8 * Next));
  }
  return Pieces;
}

Value *Place::extract(const Cell &From, Value *Whole, Type *Ty) {
  if (Whole->getType() == Ty)
    return Whole;
  return fromBits(B, From.Shift ? B.CreateLShr(Whole, From.Shift) : toBits(B, Whole), Ty);
}

Value *Place::positioned(const Cell &Into, Value *Piece) {
  if (Piece->getType() == Into.Ty)
    return Piece;
  Value *Bits = fromBits(B, toBits(B, Piece), Into.Ty);
  return Into.Shift ? B.CreateShl(Bits, Into.Shift) : Bits;
}

Value *Place::insert(const Cell &Into, Value *Whole, Value *Piece) {
  Value *Bits = positioned(Into, Piece);
  if (!Into.Shift)
    return Bits;
  Value *Mask = positioned(Into, Constant::getAllOnesValue(Piece->getType()));
  return B.CreateOr(B.CreateAnd(Whole, B.CreateNot(Mask)), Bits);
}

Value *Place::load(Type *Ty, Align Known) {
  Type *Bits = B.getIntNTy(P.M.getDataLayout().getTypeStoreSizeInBits(Ty));
  Value *Result = ConstantInt::get(Bits, 0);
  for (const auto &[Offset, PieceTy] : pieces(Ty, Known)) {
    const Cell From = locate(Offset, PieceTy, Known, false);
    Value *Piece = extract(From, From.Where.call(B, Builtin::Load, From.Ty), PieceTy);
    if (PieceTy == Ty)
      return Piece;
    const auto *Words = dyn_cast<FixedVectorType>(PieceTy);
    for (uint64_t Index = 0; Index != (Words ? Words->getNumElements() : 1); ++Index) {
      Value *Part = B.CreateZExt(Words ? B.CreateExtractElement(Piece, Index) : Piece, Bits);
      Result = B.CreateOr(Result, B.CreateShl(Part, 8 * (Offset + 4 * Index)));
    }
  }
  return fromBits(B, Result, Ty);
}

void Place::store(Value *V, Align Known) {
  if (In && In->Where == Space::Constant)
    return;
  // Undefined bytes must not spread to their neighbours in the word.
  if (isa<UndefValue>(V))
    V = Constant::getNullValue(V->getType());
  for (const auto &[Offset, PieceTy] : pieces(V->getType(), Known)) {
    Value *Piece = PieceTy == V->getType() ? V : partOf(B, toBits(B, V), Offset, PieceTy);
    Cell Into = locate(Offset, PieceTy, Known, false);
    if (!Into.Shift || (In && In->Where == Space::Private)) {
      Value *Old = Into.Shift ? Into.Where.call(B, Builtin::Load, Into.Ty) : nullptr;
      Into.Where.call(B, Builtin::Store, B.getVoidTy(), {insert(Into, Old, Piece)});
    } else if (In && Into.Ty->isIntegerTy(32) &&
               P.Opts.Mode.small_storage == abi::SmallStorage::native &&
               !hasTrait(*B.GetInsertBlock()->getParent(), Trait::SharedInScratch)) {
      buildIfElse(
          B, B.CreateIsNull(specConstant(B, VKCC_SPEC_SHARED_VIEWS, 0)),
          [&] { storePart(Into, Piece); }, [&] { storeThroughView(Into, Piece); });
    } else {
      storePart(Into, Piece);
    }
  }
}

/// Other invocations own the rest of the word, and may store to the same part, where one value must
/// win. So the part changes in one atomic step.
void Place::storePart(const Cell &Into, Value *Piece) {
  const auto Update = [&](AtomicRMWInst::BinOp How, Value *Operand) {
    Into.Where.call(B, Builtin::Update, Into.Ty, {B.getInt32(How), Operand});
  };
  const auto *Known = dyn_cast<Constant>(Piece);
  if (Known && Known->isNullValue())
    Update(AtomicRMWInst::And, insert(Into, Constant::getAllOnesValue(Into.Ty), Piece));
  else if (Known && Known->isAllOnesValue())
    Update(AtomicRMWInst::Or, positioned(Into, Piece));
  else
    swapUntilSettled(Into, [&](Value *) { return Piece; });
}

/// Only the runtime can give a shared array a second type, where the device allows that.
void Place::storeThroughView(const Cell &Into, Value *Piece) {
  Access View = Into.Where;
  View.SmallSize = sizeOf(P.M, Piece->getType());
  Value *First = B.CreateMul(View.Index, B.getInt32(4 / View.SmallSize));
  View.Index = B.CreateAdd(First, B.CreateLShr(Into.Shift, Log2_32(8 * View.SmallSize)));
  View.call(B, Builtin::Store, B.getVoidTy(), {fromBits(B, toBits(B, Piece), Into.Ty)});
}

/// Replaces a part of the cell by `Update(cell)`, in a compare-and-swap loop. Returns the old cell.
Value *Place::swapUntilSettled(const Cell &Target, function_ref<Value *(Value *)> Update) {
  const Access &Where = Target.Where;
  return buildDoWhile(B, Where.call(B, Builtin::AtomicLoad, Target.Ty), [&](Value *Old) {
    Value *Seen =
        Where.call(B, Builtin::Exchange, Target.Ty, {Old, insert(Target, Old, Update(Old))});
    return std::pair(Seen, B.CreateICmpNE(Seen, Old));
  });
}

/// What the atomic `I` leaves in memory that held `Old`.
Value *Place::updated(Instruction &I, Value *Old) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return buildAtomicRMWValue(Update->getOperation(), B, Old, Update->getValOperand());
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getValueOperand();
  return B.CreateSelect(B.CreateICmpEQ(Old, I.getOperand(1)), I.getOperand(2), Old);
}

Value *Place::atomic(Instruction &I) {
  Type *Ty = accessedType(I);
  const Cell Target = locate(0, Ty, Align(sizeOf(P.M, Ty)), true);
  if (Target.Ty->isIntegerTy(64) && !P.Opts.nativeInt64())
    P.Diags.error(I, "a 64-bit atomic cannot be emulated; use a 32-bit type, --int64=native, or "
                     "narrow the type with --int64=narrow or --float64=narrow");
  const Access &Where = Target.Where;
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (isa<LoadInst>(I))
    return extract(Target, Where.call(B, Builtin::AtomicLoad, Target.Ty), Ty);
  if (Target.Ty == Ty) {
    if (isa<StoreInst>(I))
      return Where.call(B, Builtin::AtomicStore, B.getVoidTy(), {I.getOperand(0)});
    if (!Update)
      return Where.call(B, Builtin::Exchange, Ty, {I.getOperand(1), I.getOperand(2)});
    // A counter whose limit is the largest number wraps round as any sum does.
    if (wrapsRound(Update->getOperation()) && match(I.getOperand(1), PatternMatch::m_AllOnes()))
      return Where.call(
          B, Builtin::Update, Ty,
          {B.getInt32(AtomicRMWInst::Add),
           ConstantInt::getSigned(Ty, Update->getOperation() == AtomicRMWInst::UIncWrap ? 1 : -1)});
    if (Ty->isFloatingPointTy() || hasInstruction(Update->getOperation()) ||
        (Ty->isIntegerTy(32) && wrapsRound(Update->getOperation())))
      return Where.call(B, Builtin::Update, Ty,
                        {B.getInt32(Update->getOperation()), I.getOperand(1)});
  }
  Value *Last =
      swapUntilSettled(Target, [&](Value *Old) { return updated(I, extract(Target, Old, Ty)); });
  return extract(Target, Last, Ty);
}

} // namespace vkcc
