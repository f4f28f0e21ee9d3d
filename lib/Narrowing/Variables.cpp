#include "Narrowing/Limits.h"
#include "Narrowing/Steps.h"

#include <fmt/format.h>

namespace vkcc {
namespace {

using Kind = Shape::Kind;

/// A nonzero scalar of an initializer.
struct Leaf {
  int64_t Offset;
  Constant *Value;
};

class VariableNarrower {
public:
  explicit VariableNarrower(Narrowing &N) : N(N), Host(N.P.M.getDataLayout()) {}

  void run() {
    SmallVector<GlobalVariable *> Variables;
    for (GlobalVariable &Variable : N.P.M.globals()) {
      Variable.removeDeadConstantUsers();
      Variables.push_back(&Variable);
    }
    for (GlobalVariable *Variable : Variables) {
      Current = Variable;
      const Position Start = N.objectAt(*Variable);
      if (Variable->hasInitializer() && (N.narrowedIn(*Start.In) || pointsIntoNarrowed()))
        narrowInitializer(Start);
      else if (N.narrowedIn(*Start.In))
        retype(N.Stored.type(*Start.In, Variable->getContext()));
    }
  }

private:
  void retype(Type *Ty) {
    Current->replaceInitializer(PoisonValue::get(Ty));
    Current->setInitializer(nullptr);
  }

  bool pointsIntoNarrowed() {
    SmallVector<Leaf> Leaves;
    flatten(Current->getInitializer(), 0, Leaves);
    return any_of(Leaves, [&](const Leaf &Each) { return movePointer(Each.Value) != Each.Value; });
  }

  void flatten(Constant *C, int64_t Offset, SmallVectorImpl<Leaf> &Leaves) const {
    Type *Ty = C->getType();
    if (C->isNullValue() || isa<UndefValue>(C))
      return;
    if (!Ty->isAggregateType() && !Ty->isVectorTy())
      return Leaves.push_back({Offset, C});
    auto *Struct = dyn_cast<StructType>(Ty);
    for (unsigned Index = 0; Constant *Part = C->getAggregateElement(Index); ++Index)
      flatten(Part,
              Offset + (Struct ? Host.getStructLayout(Struct)->getElementOffset(Index)
                               : Index * Host.getTypeAllocSize(Part->getType())),
              Leaves);
  }

  /// The first instruction of each kernel that reaches the variable.
  SmallVector<const Instruction *> firstUses() const {
    SetVector<const Value *> Reached;
    Reached.insert(Current);
    for (size_t Next = 0; Next != Reached.size(); ++Next)
      if (!isa<Instruction>(Reached[Next]))
        Reached.insert_range(Reached[Next]->users());
    SmallVector<const Instruction *> First;
    for (Function *Kernel : N.P.kernels())
      for (const Instruction &I : instructions(*Kernel))
        if (Reached.contains(&I)) {
          First.push_back(&I);
          break;
        }
    return First;
  }

  void refuse(Widths Which, const Twine &What) {
    for (const Instruction *Use : firstUses())
      N.refuse(*Use, Which, What);
  }

  Constant *movePointer(Constant *C) {
    APInt Offset(64, 0);
    auto *Base = C->getType()->isPointerTy()
                     ? dyn_cast<GlobalVariable>(C->stripAndAccumulateConstantOffsets(
                           Host, Offset, /*AllowNonInbounds=*/true))
                     : nullptr;
    if (!Base || Offset.isZero())
      return C;
    const Position At = N.objectAt(*Base) + Offset.getSExtValue();
    if (!N.narrowedIn(*At.In))
      return C;
    if (N.Stored.start(At) != N.Stored.end(At) && N.Stored.numberAt(At + -1).In)
      refuse(N.narrowedIn(*At.In),
             "a constant pointer lies between two members of '" + At.In->Name + "', which part");
    return ConstantExpr::getGetElementPtr(
        Type::getInt8Ty(C->getContext()), Base,
        ConstantInt::getSigned(Type::getInt64Ty(C->getContext()), N.Stored.start(At)));
  }

  /// The stored offset of a leaf, and the number that it is, if it is narrowed. Nothing if the
  /// shape has something else there.
  std::optional<std::pair<int64_t, const Shape *>> place(Position At, const Leaf &Each,
                                                         ArrayRef<Leaf> All) {
    const Position Number = N.Stored.numberAt(At + Each.Offset);
    if (!Number.In)
      return std::pair(N.Stored.start(At + Each.Offset), nullptr);
    if (Number.In->isNumber()) {
      if (Number.Offset != 0 || N.narrowedIn(Each.Value->getType()) != Number.In->Holds)
        return std::nullopt;
      return std::pair(N.Stored.start(At + Each.Offset), Number.In);
    }
    // A union holds the first member that explains all its leaves.
    const int64_t Begin = Each.Offset - Number.Offset;
    const auto Before = [&](int64_t Offset) {
      return partition_point(All, [&](const Leaf &Other) { return Other.Offset < Offset; });
    };
    const ArrayRef<Leaf> Inside(Before(Begin), Before(Begin + Number.In->Size));
    for (const Shape::Member &Member : Number.In->Members) {
      const Position As{Member.Is, -Begin};
      if (all_of(Inside, [&](const Leaf &Other) {
            const auto Placed = place(As, Other, Inside);
            return Other.Offset - Begin < int64_t(Member.Is->Size) && Placed &&
                   (Placed->second || !N.narrowedIn(Other.Value->getType()));
          })) {
        auto Placed = place(As, Each, Inside);
        Placed->first += N.Stored.start(At + Begin);
        return Placed;
      }
    }
    return std::nullopt;
  }

  Constant *narrowNumber(Constant *C, const Shape &Is, ArrayRef<const Instruction *> Uses) {
    LLVMContext &Context = C->getContext();
    std::string Text;
    if (const auto *Real = dyn_cast<ConstantFP>(C)) {
      for (const Instruction *Use : Uses)
        noteConstant(N, *Use->getFunction(), Real->getValue().convertToDouble());
      if (const std::optional<APFloat> Narrow = narrowConstant(Real->getValue()))
        return ConstantFP::get(Context, *Narrow);
      Text = fmt::format("{}", Real->getValue().convertToDouble());
    } else if (const auto *Integer = dyn_cast<ConstantInt>(C)) {
      const bool Unsigned = Is.Is == Kind::Unsigned;
      std::optional<uint32_t> Stored;
      for (const Instruction *Use : Uses)
        Stored = storeConstant(N, *Use->getFunction(), Integer->getSExtValue(), Unsigned);
      if (Stored)
        return ConstantInt::get(Type::getInt32Ty(Context), *Stored);
      Text = toString(Integer->getValue(), 10, !Unsigned);
    } else {
      Text = "an address";
    }
    refuse(Is.Holds, "this constant holds " + Text + ", which does not fit 32 bits");
    return Constant::getNullValue(N.Stored.type(Is, Context));
  }

  void narrowInitializer(Position Start) {
    SmallVector<Leaf> Leaves;
    flatten(Current->getInitializer(), 0, Leaves);
    const int64_t Origin = N.Stored.start(Start);
    const SmallVector<const Instruction *> Uses = firstUses();
    SmallVector<Leaf> Stored;
    for (const Leaf &Each : Leaves) {
      const auto Placed = place(Start, Each, Leaves);
      if (!Placed)
        return refuse(N.narrowedIn(*Start.In), "this constant's bytes cannot be rearranged");
      Stored.push_back(
          {Placed->first - Origin, Placed->second ? narrowNumber(Each.Value, *Placed->second, Uses)
                                                  : movePointer(Each.Value)});
    }
    const int64_t Size = Host.getTypeAllocSize(Current->getValueType());
    Current->replaceInitializer(assemble(Stored, N.Stored.end(Start + Size) - Origin));
  }

  /// An array if the leaves allow, as that is what the memory lowering handles best.
  Constant *assemble(ArrayRef<Leaf> Leaves, int64_t Size) const {
    LLVMContext &Context = Current->getContext();
    Type *Element = Leaves.empty() ? Type::getInt8Ty(Context) : Leaves.front().Value->getType();
    const int64_t Stride = Host.getTypeAllocSize(Element);
    if (Size % Stride == 0 && all_of(Leaves, [&](const Leaf &Each) {
          return Each.Value->getType() == Element && Each.Offset % Stride == 0;
        })) {
      std::vector<Constant *> Elements(Size / Stride, Constant::getNullValue(Element));
      for (const Leaf &Each : Leaves)
        Elements[Each.Offset / Stride] = Each.Value;
      return ConstantArray::get(ArrayType::get(Element, Elements.size()), Elements);
    }
    SmallVector<Constant *> Fields;
    int64_t End = 0;
    const auto PadTo = [&](int64_t Offset) {
      if (Offset > End)
        Fields.push_back(
            Constant::getNullValue(ArrayType::get(Type::getInt8Ty(Context), Offset - End)));
    };
    for (const Leaf &Each : Leaves) {
      PadTo(Each.Offset);
      Fields.push_back(Each.Value);
      End = Each.Offset + Host.getTypeAllocSize(Each.Value->getType());
    }
    PadTo(Size);
    return ConstantStruct::getAnon(Context, Fields, /*Packed=*/true);
  }

  Narrowing &N;
  const DataLayout &Host;
  GlobalVariable *Current = nullptr;
};

} // namespace

void narrowVariables(Narrowing &N) {
  // A variable's type no longer gives its shape once it is narrowed.
  for (GlobalVariable &Variable : N.P.M.globals())
    N.CopiedTo[&Variable] = N.objectAt(Variable);
  VariableNarrower(N).run();
}

} // namespace vkcc
