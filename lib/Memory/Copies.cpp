#include "Memory/Copies.h"

#include "IR/Rewrite.h"

namespace vkcc {
namespace {

constexpr unsigned MaxPiecesInARow = 64;

class Copier {
public:
  explicit Copier(MemIntrinsic &Call)
      : Call(Call), Transfer(dyn_cast<MemTransferInst>(&Call)), B(&Call) {
    Align Common = std::min(Call.getDestAlign().valueOrOne(), Align(4));
    if (Transfer)
      Common = std::min(Common, Transfer->getSourceAlign().valueOrOne());
    Unit = Common.value();
  }

  void expand() {
    const auto *Known = dyn_cast<ConstantInt>(Call.getLength());
    if (Known && Known->getZExtValue() <= MaxPiecesInARow * Unit)
      return inARow(Known->getZExtValue());
    Value *Length = B.CreateZExtOrTrunc(Call.getLength(), B.getInt32Ty());
    if (!isa<MemMoveInst>(Call))
      return inLoops(Length, false);
    Value *Backwards = B.CreateICmpUGT(Call.getRawDest(), Transfer->getRawSource());
    buildIf(B, Backwards, [&] { inLoops(Length, true); });
    buildIf(B, B.CreateNot(Backwards), [&] { inLoops(Length, false); });
  }

private:
  /// The `Index`th piece of `Size` bytes.
  Value *address(Value *Base, Value *Index, unsigned Size) {
    return B.CreateGEP(B.getIntNTy(8 * Size), Base, B.CreateZExt(Index, B.getInt64Ty()));
  }

  static Align alignment(MaybeAlign OfBase, Value *Index, unsigned Size) {
    const auto *Known = dyn_cast<ConstantInt>(Index);
    return commonAlignment(OfBase.valueOrOne(), (Known ? Known->getZExtValue() : 1) * Size);
  }

  Value *read(Value *Index, unsigned Size) {
    IntegerType *Ty = B.getIntNTy(8 * Size);
    if (!Transfer)
      return B.CreateMul(B.CreateZExt(cast<MemSetInst>(Call).getValue(), Ty),
                         B.getInt(APInt::getSplat(8 * Size, APInt(8, 1))));
    return B.CreateAlignedLoad(Ty, address(Transfer->getRawSource(), Index, Size),
                               alignment(Transfer->getSourceAlign(), Index, Size),
                               Call.isVolatile());
  }

  void write(Value *Piece, Value *Index) {
    const unsigned Size = Piece->getType()->getIntegerBitWidth() / 8;
    B.CreateAlignedStore(Piece, address(Call.getRawDest(), Index, Size),
                         alignment(Call.getDestAlign(), Index, Size), Call.isVolatile());
  }

  /// All loads come first, which makes overlap harmless and lets neighbours merge.
  void inARow(unsigned Length) {
    SmallVector<std::pair<Value *, Value *>> Pieces;
    for (unsigned Done = 0, Size = Unit; Done < Length; Done += Size) {
      Size = std::min(Size, bit_floor(Length - Done));
      Value *Index = B.getInt32(Done / Size);
      Pieces.emplace_back(read(Index, Size), Index);
    }
    for (const auto &[Piece, Index] : Pieces)
      write(Piece, Index);
  }

  void inLoops(Value *Length, bool Backwards) {
    const auto Loop = [&](Value *First, Value *Count, unsigned Size) {
      if (PatternMatch::match(Count, PatternMatch::m_Zero()))
        return;
      buildLoop(B, Count, [&](Value *Step) {
        Value *Index = B.CreateAdd(First, Backwards ? B.CreateAdd(Count, B.CreateNot(Step)) : Step);
        write(read(Index, Size), Index);
      });
    };
    Value *Rest = B.CreateAnd(Length, Unit - 1);
    const auto Tail = [&] { Loop(B.CreateSub(Length, Rest), Rest, 1); };
    if (Backwards)
      Tail();
    Loop(B.getInt32(0), B.CreateLShr(Length, Log2_32(Unit)), Unit);
    if (!Backwards)
      Tail();
  }

  MemIntrinsic &Call;
  MemTransferInst *Transfer;
  Builder B;
  unsigned Unit;
};

} // namespace

void expandCopies(Program &P) {
  for (Function *F : P.definitions())
    for (MemIntrinsic *Call : collectBackwards<MemIntrinsic>(*F)) {
      if (isKernel(*F) &&
          computeKnownBits(Call->getLength(), P.M.getDataLayout()).countMaxActiveBits() > 32)
        failIf(P, *Call,
               Builder(Call).CreateICmpUGT(Call->getLength(), Builder(Call).getInt64(UINT32_MAX)),
               abi::SiteKind::trap,
               "one call of memcpy, memmove or memset is limited to less than 4 GiB");
      Copier(*Call).expand();
      Call->eraseFromParent();
    }
}

} // namespace vkcc
