#include "Optimize/Vectorize.h"

#include "Analysis/Evolution.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "Optimize/Aliasing.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"

namespace vkcc {
namespace {

/// Keeps the time for a block linear in its length.
constexpr size_t MaxOpenRuns = 32;

struct Piece {
  Instruction *Access;
  int64_t Offset;
};

/// Loads or stores at constant distances, which may all happen at once.
struct Run {
  const SCEV *Base;
  SmallVector<Piece> Pieces;

  bool stores() const { return isa<StoreInst>(Pieces.front().Access); }
  const Value *pointer() const { return getLoadStorePointerOperand(Pieces.front().Access); }
};

int64_t sizeOf(const Piece &Each) {
  return Each.Access->getDataLayout().getTypeStoreSize(getLoadStoreType(Each.Access));
}

bool isCandidate(const Instruction &I) {
  if (!isa<LoadInst, StoreInst>(I) || I.isVolatile() || I.isAtomic())
    return false;
  const Type *Ty = getLoadStoreType(&I);
  return is_contained({8U, 16U, 32U, 64U}, Ty->getScalarSizeInBits()) && !Ty->isVectorTy() &&
         leadsToBuffer(getLoadStorePointerOperand(&I));
}

/// `Pieces` fill `Size` bytes, in order.
void merge(ArrayRef<Piece> Pieces, unsigned Size) {
  const auto ByPosition = [](const Piece &X, const Piece &Y) {
    return X.Access->comesBefore(Y.Access);
  };
  const bool Stores = isa<StoreInst>(Pieces.front().Access);
  const Piece &Anchor =
      Stores ? *max_element(Pieces, ByPosition) : *min_element(Pieces, ByPosition);
  Builder B(Anchor.Access);
  Value *Address = B.CreatePtrAdd(getLoadStorePointerOperand(Anchor.Access),
                                  B.getInt64(Pieces.front().Offset - Anchor.Offset));
  Type *Word = B.getInt32Ty();
  Type *Ty = Size == 4 ? Word : FixedVectorType::get(Word, Size / 4);
  SmallVector<Value *, 4> Words(Size / 4, B.getInt32(0));
  Value *Whole = Stores ? Constant::getNullValue(Ty)
                        : static_cast<Value *>(B.CreateAlignedLoad(Ty, Address, Align(Size)));
  for (unsigned Index = 0; !Stores && Index != Words.size(); ++Index)
    Words[Index] = Size == 4 ? Whole : B.CreateExtractElement(Whole, B.getInt32(Index));

  for (const Piece &Each : Pieces) {
    const uint64_t At = Each.Offset - Pieces.front().Offset;
    Value *&Low = Words[At / 4];
    if (Stores) {
      Value *Bits = toBits(B, B.CreateFreeze(Each.Access->getOperand(0)));
      Low = B.CreateOr(Low, B.CreateShl(B.CreateZExtOrTrunc(Bits, Word), At % 4 * 8));
      if (sizeOf(Each) == 8)
        Words[At / 4 + 1] = B.CreateTrunc(B.CreateLShr(Bits, 32), Word);
      continue;
    }
    Value *Bits = B.CreateLShr(Low, At % 4 * 8);
    if (sizeOf(Each) == 8)
      Bits = B.CreateOr(B.CreateZExt(Bits, B.getInt64Ty()),
                        B.CreateShl(B.CreateZExt(Words[At / 4 + 1], B.getInt64Ty()), 32));
    Each.Access->replaceAllUsesWith(fromBits(B, Bits, Each.Access->getType()));
  }
  if (Stores) {
    for (const auto [Index, Each] : enumerate(Words))
      Whole = Size == 4 ? Each : B.CreateInsertElement(Whole, Each, B.getInt32(Index));
    B.CreateAlignedStore(Whole, Address, Align(Size));
  }
  for (const Piece &Each : Pieces)
    Each.Access->eraseFromParent();
}

/// How many of the first pieces fill `Size` bytes, or 0.
size_t countFilling(ArrayRef<Piece> Pieces, int64_t Size) {
  int64_t Filled = 0;
  for (const auto [Index, Each] : enumerate(Pieces)) {
    if (Each.Offset != Pieces.front().Offset + Filled || Filled % sizeOf(Each) != 0)
      return 0;
    Filled += sizeOf(Each);
    if (Filled >= Size)
      return Filled == Size ? Index + 1 : 0;
  }
  return 0;
}

void mergeWithin(Run &Whole) {
  sort(Whole.Pieces, [](const Piece &X, const Piece &Y) {
    return X.Offset != Y.Offset ? X.Offset < Y.Offset : X.Access->comesBefore(Y.Access);
  });
  const Piece &Best = *max_element(Whole.Pieces, [](const Piece &X, const Piece &Y) {
    return getLoadStoreAlignment(X.Access) < getLoadStoreAlignment(Y.Access);
  });
  const Align Known = getLoadStoreAlignment(Best.Access);
  const int64_t KnownAt = Best.Offset;
  for (ArrayRef<Piece> Rest = Whole.Pieces; !Rest.empty();) {
    size_t Count = 0;
    unsigned Size =
        std::min<uint64_t>(commonAlignment(Known, Rest.front().Offset - KnownAt).value(), 16);
    while (Size >= 4 && (Count = countFilling(Rest, Size)) == 0)
      Size /= 2;
    if (Count > 1)
      merge(Rest.take_front(Count), Size);
    Rest = Rest.drop_front(std::max<size_t>(Count, 1));
  }
}

class RunFinder {
public:
  explicit RunFinder(ScalarEvolution &Evolution) : Evolution(Evolution) {}

  void visit(BasicBlock &Block) {
    for (Instruction &I : Block) {
      const std::optional<std::pair<size_t, int64_t>> Place =
          isCandidate(I) ? placeOf(I) : std::nullopt;
      if (Place)
        Open[Place->first].Pieces.push_back({&I, Place->second});
      if (I.mayReadOrWriteMemory())
        closeIf([&](const Run &Each) { return interferes(I, Each); });
      if (!Place && isCandidate(I))
        Open.push_back({Evolution.getSCEV(getLoadStorePointerOperand(&I)), {{&I, 0}}});
      if (Open.size() > MaxOpenRuns)
        closeIf([&](const Run &Each) { return &Each == Open.begin(); });
    }
    closeIf([](const Run &) { return true; });
  }

  std::vector<Run> Closed;

private:
  /// The open run that `I` joins, and its offset there.
  std::optional<std::pair<size_t, int64_t>> placeOf(Instruction &I) {
    for (const auto [Index, Each] : enumerate(Open))
      if (const auto Distance = distance(I, Each); Distance && Each.stores() == isa<StoreInst>(I) &&
                                                   !(Each.stores() && overlaps(I, *Distance, Each)))
        return std::pair(Index, *Distance);
    return std::nullopt;
  }

  std::optional<int64_t> distance(Instruction &I, const Run &From) {
    const std::optional<APInt> Bytes = Evolution.computeConstantDifference(
        Evolution.getSCEV(getLoadStorePointerOperand(&I)), From.Base);
    return Bytes && Bytes->isSignedIntN(24) ? std::optional(Bytes->getSExtValue()) : std::nullopt;
  }

  static bool overlaps(Instruction &I, int64_t Offset, const Run &Others) {
    return any_of(Others.Pieces, [&](const Piece &Each) {
      return Each.Offset < Offset + sizeOf({&I, 0}) && Offset < Each.Offset + sizeOf(Each);
    });
  }

  /// Loads move up to the first, and stores down to the last.
  static bool interferes(Instruction &I, const Run &Each) {
    if (Each.Pieces.back().Access == &I)
      return false;
    if (!isa<LoadInst, StoreInst>(I) || I.isVolatile() || I.isAtomic())
      return true;
    return (Each.stores() || isa<StoreInst>(I)) &&
           mayShareMemory(getLoadStorePointerOperand(&I), Each.pointer());
  }

  void closeIf(function_ref<bool(const Run &)> Ends) {
    SmallVector<Run> Kept;
    for (Run &Each : Open)
      if (!Ends(Each))
        Kept.push_back(std::move(Each));
      else if (Each.Pieces.size() > 1)
        Closed.push_back(std::move(Each));
    Open = std::move(Kept);
  }

  ScalarEvolution &Evolution;
  SmallVector<Run> Open;
};

std::vector<Run> findRuns(Function &F) {
  LoopEvolution Known(F);
  RunFinder Finder(Known.Evolution);
  for (BasicBlock &Block : F)
    if (count_if(Block, isCandidate) > 1)
      Finder.visit(Block);
  return std::move(Finder.Closed);
}

} // namespace

void vectorizeAccesses(Program &P) {
  if (P.Opts.OptLevel < 2 || P.Opts.CheckBounds || P.Opts.Mode.pointers != abi::Pointers::address)
    return;
  for (Function *Kernel : P.kernels())
    for (Run &Each : findRuns(*Kernel))
      mergeWithin(Each);
}

} // namespace vkcc
