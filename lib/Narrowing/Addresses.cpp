#include "Narrowing/Steps.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

namespace vkcc {
namespace {

/// The same address in stored bytes, or null if it does not change.
Value *translate(Narrowing &N, GetElementPtrInst &GEP) {
  const DataLayout &Host = GEP.getDataLayout();
  IRBuilder<> B(&GEP);
  Value *Pointer = GEP.getPointerOperand();
  if (const Position Base = N.isUntyped(cast<GEPOperator>(GEP)) ? N.objectAt(Pointer) : Position();
      Base.In) {
    APInt Offset(64, 0);
    GEP.accumulateConstantOffset(Host, Offset);
    return B.CreatePtrAdd(
        Pointer, B.getInt64(N.Stored.start(Base + Offset.getSExtValue()) - N.Stored.start(Base)));
  }
  if (!N.narrowedIn(GEP.getSourceElementType()))
    return nullptr;
  const GEPNoWrapFlags Flags = GEP.getNoWrapFlags().withoutNoUnsignedWrap();
  for (auto Step = gep_type_begin(GEP); Step != gep_type_end(GEP); ++Step) {
    Value *Index = Step.getOperand();
    if (PatternMatch::match(Index, PatternMatch::m_Zero()))
      continue;
    if (StructType *Struct = Step.getStructTypeOrNull()) {
      const int64_t Offset =
          Host.getStructLayout(Struct)->getElementOffset(cast<ConstantInt>(Index)->getZExtValue());
      Pointer = B.CreatePtrAdd(Pointer, B.getInt64(N.Stored.start({&N.shapeOf(Struct), Offset})),
                               "", Flags);
    } else {
      Pointer = B.CreateGEP(N.Stored.type(N.shapeOf(Step.getIndexedType()), GEP.getContext()),
                            Pointer, Index, "", Flags);
    }
  }
  return Pointer;
}

Value *translateDifference(Narrowing &N, CallInst &Mark) {
  IRBuilder<> B(&Mark);

  Value *End = exact(B.CreatePtrToInt(Mark.getArgOperand(0), Mark.getType()));
  Value *Begin = exact(B.CreatePtrToInt(Mark.getArgOperand(1), Mark.getType()));
  return exact(B.CreateExactSDiv(exact(B.CreateSub(End, Begin)),
                                 B.getInt64(N.Stored.size(N.shapeOperand(Mark, 2)))));
}

/// A constant address that is both the end of a member and the start of the next has lost which.
void checkOffset(Narrowing &N, const CallInst &Mark, Position At) {
  if (N.Stored.start(At) != N.Stored.end(At) && N.Stored.numberAt(At + -1).In &&
      !all_of(Mark.users(), IsaPred<LoadInst>))
    N.refuse(Mark, N.narrowedIn(*At.In),
             "this constant pointer lies between two members of '" + At.In->Name + "', which part");
}

/// clang derives the alignment of a member from that of its record, and members have moved.
void relaxAlignments(Narrowing &N, Function &Kernel) {
  Align Doubtful(1);
  for (const Shape &Is : N.Table.all())
    if (Is.Is == Shape::Kind::Record && N.narrowedIn(Is))
      Doubtful = std::max(Doubtful, Is.Alignment);
  for (Instruction &I : instructions(Kernel)) {
    if (isa<LoadInst, StoreInst>(I)) {
      Type *Ty = getLoadStoreType(&I);
      const Align Claimed = getLoadStoreAlignment(&I);
      const bool Narrowed = N.narrowedIn(Ty) && !I.hasMetadata(ExactMetadata);
      const Align Natural = Narrowed ? Align(4) : std::max(N.shapeOf(Ty).Alignment, Align(4));
      if (Narrowed || Claimed <= Doubtful)
        setLoadStoreAlignment(&I, std::min(Claimed, Natural));
    } else if (auto *Update = dyn_cast<AtomicRMWInst>(&I); Update && N.narrowedIn(I.getType())) {
      Update->setAlignment(Align(4));
    } else if (auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
      const auto Relax = [&](MaybeAlign Claimed) {
        return Claimed && *Claimed <= Doubtful ? std::min(*Claimed, Align(4)) : Claimed;
      };
      Bulk->setDestAlignment(Relax(Bulk->getDestAlign()));
      if (auto *Copy = dyn_cast<MemTransferInst>(Bulk))
        Copy->setSourceAlignment(Relax(Copy->getSourceAlign()));
    }
  }
}

} // namespace

void narrowAddresses(Narrowing &N, Function &Kernel) {
  // All translations come before any replacement, as they look at the operands in host terms.
  SmallVector<std::pair<Instruction *, WeakTrackingVH>> Replacements;
  for (Instruction *I : collect(Kernel)) {
    Value *New = nullptr;
    const Builtin Which = builtinOf(I);
    if (auto *GEP = dyn_cast<GetElementPtrInst>(I)) {
      New = N.Translated.contains(GEP) ? nullptr : translate(N, *GEP);
    } else if (Which == Builtin::MarkObject) {
      const Position At = N.objectAt(I);
      checkOffset(N, *cast<CallInst>(I), At);
      New = At.Offset == 0
                ? I->getOperand(0)
                : IRBuilder<>(I).CreatePtrAdd(
                      I->getOperand(0),
                      ConstantInt::getSigned(I->getOperand(2)->getType(), N.Stored.start(At)));
    } else if (Which == Builtin::MarkCast || Which == Builtin::MarkPun) {
      New = I->getOperand(0);
    } else if (Which == Builtin::MarkDifference) {
      New = translateDifference(N, *cast<CallInst>(I));
    }
    if (New)
      Replacements.emplace_back(I, New);
  }
  for (const auto &[Old, New] : Replacements)
    replaceAndErase(*Old, New);
  N.Translated.clear();

  for (AllocaInst *Local : collect<AllocaInst>(Kernel))
    if (const Shape &Is = N.shapeOf(Local->getAllocatedType()); N.narrowedIn(Is))
      Local->setAllocatedType(N.Stored.type(Is, Kernel.getContext()));
  relaxAlignments(N, Kernel);
}

} // namespace vkcc
