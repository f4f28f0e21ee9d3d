// Splits aggregates and vectors into their scalars.
#include "Legalize/Operations.h"

#include "IR/Rewrite.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace vkcc {
namespace {

using Leaves = SmallVector<Value *, 4>;

bool isComposite(const Type *Ty) { return Ty->isAggregateType() || Ty->isVectorTy(); }

unsigned memberCount(const Type *Ty) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Vector->getNumElements();
  return Ty->isArrayTy() ? Ty->getArrayNumElements() : Ty->getStructNumElements();
}

Type *memberType(const Type *Ty, unsigned Index) {
  return Ty->getContainedType(Ty->isStructTy() ? Index : 0);
}

struct Leaf {
  Type *Ty;
  uint64_t Offset;
  /// For extractvalue; the last one may be a vector's lane.
  SmallVector<unsigned, 2> Path;
};

void listLeaves(const DataLayout &Layout, const Leaf &Outer, SmallVectorImpl<Leaf> &Found) {
  if (!isComposite(Outer.Ty))
    return Found.push_back(Outer);
  for (unsigned Index = 0; Index != memberCount(Outer.Ty); ++Index) {
    Leaf Inner{memberType(Outer.Ty, Index), Outer.Offset, Outer.Path};
    Inner.Path.push_back(Index);
    auto *Struct = dyn_cast<StructType>(Outer.Ty);
    Inner.Offset += Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                           : Index * Layout.getTypeAllocSize(Inner.Ty);
    listLeaves(Layout, Inner, Found);
  }
}

class Flattener {
public:
  explicit Flattener(Function &F) : F(F), B(F.getContext()) {}

  void run() {
    SmallVector<Instruction *> Old;
    for (BasicBlock *Block : ReversePostOrderTraversal(&F))
      for (Instruction &I : *Block)
        if (isComposite(I.getType()) ||
            any_of(I.operands(), [](const Value *V) { return isComposite(V->getType()); }))
          Old.push_back(&I);
    erase_if(Old, [&](Instruction *I) { return !replace(*I); });
    for (Instruction *I : Old)
      if (auto *Phi = dyn_cast<PHINode>(I))
        for (const auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks()))
          for (const auto [New, Part] : zip(leavesOf(Phi), leavesOf(Incoming)))
            cast<PHINode>(New)->addIncoming(Part, Block);
    // What still has a user is left for the emitter to refuse.
    for (Instruction *I : Old)
      if (isa<StoreInst>(I))
        I->eraseFromParent();
      else if (auto *Load = dyn_cast<LoadInst>(I))
        Load->setVolatile(false);
    removeDeadCode(F);
  }

private:
  SmallVector<Leaf> shapeOf(Type *Ty) const {
    SmallVector<Leaf> Found;
    listLeaves(F.getDataLayout(), {Ty, 0, {}}, Found);
    return Found;
  }

  Leaves leavesOf(Value *V) const {
    if (!isComposite(V->getType()))
      return {V};
    if (const auto Found = Split.find(V); Found != Split.end())
      return {Found->second.begin(), Found->second.end()};
    Leaves Result;
    for (const Leaf &Each : shapeOf(V->getType())) {
      auto *Member = cast<Constant>(V);
      for (const unsigned Index : Each.Path)
        Member = Member->getAggregateElement(Index);
      Result.push_back(Member);
    }
    return Result;
  }

  /// Returns whether `I` is replaced. If not, its members are read from it.
  bool replace(Instruction &I) {
    B.SetInsertPoint(&I);
    B.setFastMathFlags(isa<FPMathOperator>(I) ? I.getFastMathFlags() : FastMathFlags());
    std::optional<Leaves> Result = split(I);
    const bool Replaced = Result.has_value();
    if (!Replaced && isComposite(I.getType())) {
      B.SetInsertPoint(I.getNextNode());
      Result.emplace();
      for (const Leaf &Each : shapeOf(I.getType()))
        Result->push_back(member(&I, Each.Path));
    }
    if (isComposite(I.getType()))
      Split[&I].assign(Result->begin(), Result->end());
    else if (Replaced && !Result->empty())
      I.replaceAllUsesWith(Result->front());
    return Replaced;
  }

  Value *member(Value *Whole, ArrayRef<unsigned> Path) {
    for (const unsigned Index : Path)
      Whole = Whole->getType()->isVectorTy() ? B.CreateExtractElement(Whole, Index)
                                             : B.CreateExtractValue(Whole, Index);
    return Whole;
  }

  /// Where the leaves of the member at `Path` start.
  size_t firstLeaf(Type *Ty, ArrayRef<unsigned> Path) const {
    return count_if(shapeOf(Ty), [&](const Leaf &Each) {
      return std::ranges::lexicographical_compare(Each.Path, Path);
    });
  }

  Value *isLane(Value *Index, size_t Lane) {
    return B.CreateICmpEQ(Index, ConstantInt::get(Index->getType(), Lane, false, true));
  }
  Value *choose(Value *Condition, Value *Then, Value *Else) {
    const auto *Known = dyn_cast<ConstantInt>(Condition);
    return !Known ? B.CreateSelect(Condition, Then, Else) : Known->isOne() ? Then : Else;
  }

  Leaves reinterpret(const Leaves &From, Type *To) {
    const DataLayout &Layout = F.getDataLayout();
    Type *Bits = B.getIntNTy(Layout.getTypeSizeInBits(To));
    Value *Whole = nullptr;
    for (const auto [Index, Part] : enumerate(From)) {
      // A lane that is poison must not spoil the others.
      Value *Placed = B.CreateShl(B.CreateZExtOrTrunc(toBits(B, B.CreateFreeze(Part)), Bits),
                                  Index * Layout.getTypeSizeInBits(Part->getType()));
      Whole = Whole ? B.CreateOr(Whole, Placed) : Placed;
    }
    Leaves Result;
    for (const auto [Index, Each] : enumerate(shapeOf(To)))
      Result.push_back(
          fromBits(B, B.CreateLShr(Whole, Index * Layout.getTypeSizeInBits(Each.Ty)), Each.Ty));
    return Result;
  }

  Leaves access(Instruction &I) {
    Value *Address = getLoadStorePointerOperand(&I);
    const Leaves Stored = isa<StoreInst>(I) ? leavesOf(I.getOperand(0)) : Leaves();
    Leaves Loaded;
    for (const auto [Index, Each] : enumerate(shapeOf(getLoadStoreType(&I)))) {
      Value *At = B.CreateConstGEP1_64(B.getInt8Ty(), Address, Each.Offset);
      const Align Known = commonAlignment(getLoadStoreAlignment(&I), Each.Offset);
      if (Stored.empty())
        Loaded.push_back(B.CreateAlignedLoad(Each.Ty, At, Known, I.isVolatile()));
      else
        B.CreateAlignedStore(Stored[Index], At, Known, I.isVolatile());
    }
    return Loaded;
  }

  /// The lanes of a vector of bits do not have addresses.
  Leaves accessPacked(Instruction &I) {
    Type *Ty = getLoadStoreType(&I);
    Type *Bits = B.getIntNTy(F.getDataLayout().getTypeSizeInBits(Ty));
    Value *Address = getLoadStorePointerOperand(&I);
    if (isa<LoadInst>(I))
      return reinterpret({B.CreateAlignedLoad(Bits, Address, getLoadStoreAlignment(&I))}, Ty);
    B.CreateAlignedStore(reinterpret(leavesOf(I.getOperand(0)), Bits).front(), Address,
                         getLoadStoreAlignment(&I));
    return {};
  }

  /// Applies `I` to each leaf. Operands that are scalars go to all.
  Leaves eachLeaf(Instruction &I) {
    const auto Operands = map_to_vector(I.operand_values(), [&](Value *V) { return leavesOf(V); });
    Leaves Result;
    for (const auto [Index, Each] : enumerate(shapeOf(I.getType()))) {
      Leaves Own;
      for (const auto [Operand, Parts] : zip(I.operand_values(), Operands))
        Own.push_back(Parts[isComposite(Operand->getType()) ? Index : 0]);
      if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
        Result.push_back(
            B.CreateIntrinsic(Each.Ty, Call->getIntrinsicID(), ArrayRef(Own).drop_back()));
        continue;
      }
      Instruction *Copy = I.clone();
      Copy->mutateType(Each.Ty);
      for (const auto [Operand, Part] : zip(Copy->operands(), Own))
        Operand.set(Part);
      Result.push_back(B.Insert(Copy));
    }
    return Result;
  }

  std::optional<Leaves> splitCall(IntrinsicInst &Call) {
    const Intrinsic::ID Which = Call.getIntrinsicID();
    if (Call.getType()->isVectorTy() && isTriviallyVectorizable(Which))
      return eachLeaf(Call);
    if (!Call.getCalledFunction()->getName().starts_with("llvm.vector.reduce."))
      return std::nullopt;
    Value *Sum = nullptr;
    const unsigned Opcode = getArithmeticReductionInstruction(Which);
    for (Value *Operand : Call.args())
      for (Value *Lane : leavesOf(Operand))
        Sum = !Sum ? Lane
              : Instruction::isBinaryOp(Opcode)
                  ? B.CreateBinOp(static_cast<Instruction::BinaryOps>(Opcode), Sum, Lane)
                  : B.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(Which), Sum, Lane);
    return Leaves{Sum};
  }

  std::optional<Leaves> split(Instruction &I) {
    Leaves Result;
    switch (I.getOpcode()) {
    case Instruction::PHI:
      for (const Leaf &Each : shapeOf(I.getType()))
        Result.push_back(B.CreatePHI(Each.Ty, I.getNumOperands()));
      return Result;
    case Instruction::Load:
    case Instruction::Store:
      return getLoadStoreType(&I)->getScalarSizeInBits() % 8 != 0 ? accessPacked(I) : access(I);
    case Instruction::BitCast:
      return reinterpret(leavesOf(I.getOperand(0)), I.getType());
    case Instruction::ExtractValue: {
      const size_t First =
          firstLeaf(I.getOperand(0)->getType(), cast<ExtractValueInst>(I).getIndices());
      return Leaves(ArrayRef(leavesOf(I.getOperand(0))).slice(First, shapeOf(I.getType()).size()));
    }
    case Instruction::InsertValue:
      Result = leavesOf(I.getOperand(0));
      copy(leavesOf(I.getOperand(1)),
           Result.begin() + firstLeaf(I.getType(), cast<InsertValueInst>(I).getIndices()));
      return Result;
    case Instruction::ExtractElement:
      for (const auto [Index, Lane] : enumerate(leavesOf(I.getOperand(0))))
        Result = {Index == 0 ? Lane : choose(isLane(I.getOperand(1), Index), Lane, Result.front())};
      return Result;
    case Instruction::InsertElement:
      for (const auto [Index, Lane] : enumerate(leavesOf(I.getOperand(0))))
        Result.push_back(choose(isLane(I.getOperand(2), Index), I.getOperand(1), Lane));
      return Result;
    case Instruction::ShuffleVector: {
      Leaves Both = leavesOf(I.getOperand(0));
      append_range(Both, leavesOf(I.getOperand(1)));
      for (const int Lane : cast<ShuffleVectorInst>(I).getShuffleMask())
        Result.push_back(Both[std::max(Lane, 0)]);
      return Result;
    }
    default:
      if (auto *Call = dyn_cast<IntrinsicInst>(&I))
        return splitCall(*Call);
      if (isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst, FreezeInst,
              GetElementPtrInst>(I))
        return eachLeaf(I);
      return std::nullopt;
    }
  }

  Function &F;
  IRBuilder<> B;
  DenseMap<const Value *, SmallVector<WeakTrackingVH, 4>> Split;
};

} // namespace

void flattenValues(Function &F) { Flattener(F).run(); }

} // namespace vkcc
