#include "Narrowing/Members.h"

#include "Narrowing/Copies.h"

namespace vkcc {
namespace {

using Kind = Shape::Kind;

constexpr unsigned MaxSteps = 64;

bool isTyped(const Shape &Is) { return Is.Is != Kind::Void && Is.Is != Kind::Bytes; }

/// The objects that the code names around `Pointer`, the innermost first.
SmallVector<Position> objectsAround(const Narrowing &N, const Value *Pointer, bool OnlyIfCast) {
  SmallVector<Position> Around;
  bool WasCast = false;
  int64_t Offset = 0;
  for (unsigned Step = 0; Step != MaxSteps; ++Step) {
    if (builtinOf(Pointer) == Builtin::MarkCast) {
      const Shape &From = N.shapeOperand(*Pointer, 1);
      if (isTyped(From))
        Around.push_back({&From, Offset});
      else if (isTyped(N.shapeOperand(*Pointer, 2)))
        break;
      WasCast = true;
    } else if (builtinOf(Pointer) == Builtin::MarkObject) {
      Offset = Around.emplace_back(N.objectAt(Pointer) + Offset).Offset;
    } else if (const auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
      SmallMapVector<Value *, APInt, 4> Variable;
      APInt Constant(64, 0);
      GEP->collectOffset(N.P.M.getDataLayout(), 64, Variable, Constant);
      Offset += Constant.getSExtValue();
      if (GEP->getSourceElementType()->isAggregateType() && !N.isUntyped(*GEP))
        Around.push_back({&N.shapeOf(GEP->getSourceElementType()), Offset});
      if (!Variable.empty())
        break;
    } else if (!isa<PHINode>(Pointer)) {
      if (isa<AllocaInst, GlobalVariable>(Pointer))
        Around.push_back(N.objectAt(Pointer) + Offset);
      break;
    }
    Pointer = cast<User>(Pointer)->getOperand(0);
  }
  return WasCast || !OnlyIfCast ? Around : SmallVector<Position>();
}

/// The innermost record around `Pointer` that is `Enough`, or else the outermost. Null if a smaller
/// object is enough.
Position recordUpTo(const Narrowing &N, ArrayRef<Position> Around,
                    function_ref<bool(Position)> Enough) {
  Position Record;
  for (const Position At : Around) {
    if (isMixedRecord(N, At))
      Record = At.reduced();
    if (Enough(At))
      break;
  }
  return Record;
}

/// The outermost record of which `Bytes` is a whole number.
Position recordCounted(const Narrowing &N, ArrayRef<Position> Around, IRBuilderBase &B,
                       Value *Bytes) {
  for (const Position At : reverse(Around))
    if (isMixedRecord(N, At) && exactQuotient(B, Bytes, At.reduced().In->Size))
      return At.reduced();
  return {};
}

bool isInside(Position At) { return uint64_t(At.Offset) < At.In->Size; }

bool liesInMemberArray(Position At) { return restOfMemberArray(At) != 0; }

} // namespace

bool isMixedRecord(const Narrowing &N, Position At) {
  return At.reduced().In->Is == Kind::Record && N.narrowedIn(*At.In) && !At.In->RunOf;
}

uint64_t restOfMemberArray(Position At) {
  for (const Shape::Member &Member : At.In->Members)
    if (const Position Inner{Member.Is, At.Offset - int64_t(Member.Offset)}; isInside(Inner))
      return Member.Is->Is == Kind::Array ? Member.Is->Size - Inner.Offset
                                          : restOfMemberArray(Inner);
  return 0;
}

Position recordAround(const Narrowing &N, const Value *Pointer) {
  return recordUpTo(N, objectsAround(N, Pointer, /*OnlyIfCast=*/false),
                    [](Position) { return false; });
}

Position recordSpanned(const Narrowing &N, CallInst &Bulk, const Value *Pointer) {
  const SmallVector<Position> Around = objectsAround(N, Pointer, /*OnlyIfCast=*/true);
  Value *Length = Bulk.getArgOperand(2);
  if (const auto *Known = dyn_cast<ConstantInt>(Length))
    return recordUpTo(N, Around, [&](Position At) {
      return isInside(At) && At.Offset + Known->getZExtValue() <= At.In->Size;
    });
  IRBuilder<> B(&Bulk);
  if (const Position Counted = recordCounted(N, Around, B, Length); Counted.In)
    return Counted;
  // Any other length is taken to stay within an array or a run of narrowed numbers.
  const Position Record = recordUpTo(N, Around, [&](Position At) {
    return At.In->Is == Kind::Array || (At.In->RunOf && N.narrowedIn(*At.In));
  });
  return Record.In && !liesInMemberArray(Record) ? Record : Position();
}

Position recordStepped(const Narrowing &N, GetElementPtrInst &Step) {
  Type *Element = Step.getSourceElementType();
  if (Step.getNumIndices() != 1)
    return {};
  // clang itself steps by bytes, to base classes.
  const SmallVector<Position> Around =
      objectsAround(N, Step.getPointerOperand(), /*OnlyIfCast=*/Element->isIntegerTy(8));
  const int64_t Size = sizeOf(N.P.M, Element);
  if (Around.empty() || Element->isAggregateType())
    return {};
  if (const auto *Known = dyn_cast<ConstantInt>(Step.getOperand(1)))
    return Size != 1 ? Position() : recordUpTo(N, Around, [&](Position At) {
      return isInside(At + Known->getSExtValue());
    });
  IRBuilder<> B(&Step);
  Value *Count = B.CreateSExt(Step.getOperand(1), B.getInt64Ty());
  const Position Record = recordCounted(N, Around, B, B.CreateMul(Count, B.getInt64(Size)));
  return Record.In && (Size == 1 || !liesInMemberArray(Record)) ? Record : Position();
}

} // namespace vkcc
