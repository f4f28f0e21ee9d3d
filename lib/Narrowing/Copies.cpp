#include "Narrowing/Copies.h"

#include "llvm/IR/AttributeMask.h"

#include <numeric>

namespace vkcc {
namespace {

using namespace PatternMatch;

constexpr unsigned MaxDepth = 8;
constexpr unsigned LengthOperand = 2;

Value *quotient(IRBuilderBase &B, Value *Bytes, int64_t Size, unsigned Depth) {
  Type *Ty = B.getInt64Ty();
  const APInt *Factor = nullptr;
  Value *X = nullptr;
  Value *Y = nullptr;
  if (Size == 1)
    return Bytes;
  if (match(Bytes, m_APInt(Factor)))
    return Factor->srem(Size) == 0 ? ConstantInt::get(Bytes->getType(), Factor->sdiv(Size))
                                   : nullptr;
  if (Depth == MaxDepth)
    return nullptr;
  const auto Divide = [&](Value *V, int64_t By) { return quotient(B, V, By, Depth + 1); };
  const auto Scale = [&](int64_t By) -> Value * {
    const int64_t Common = std::gcd(By, Size);
    Value *Rest = Divide(X, Size / Common);
    return Rest ? B.CreateMul(Rest, ConstantInt::getSigned(X->getType(), By / Common)) : nullptr;
  };
  Value *Result = nullptr;
  if (match(Bytes, m_c_Mul(m_Value(X), m_APInt(Factor)))) {
    Result = Scale(Factor->getSExtValue());
  } else if (match(Bytes, m_Shl(m_Value(X), m_APInt(Factor))) && Factor->ult(31)) {
    Result = Scale(int64_t(1) << Factor->getZExtValue());
  } else if (match(Bytes, m_Mul(m_Value(X), m_Value(Y)))) {
    for (unsigned Turn = 0; Turn != 2 && !Result; ++Turn, std::swap(X, Y))
      if (Value *Part = Divide(X, Size))
        Result = B.CreateMul(Part, Y);
  } else if (match(Bytes,
                   m_CombineOr(m_Add(m_Value(X), m_Value(Y)), m_Sub(m_Value(X), m_Value(Y))))) {
    X = Divide(X, Size);
    Y = X ? Divide(Y, Size) : nullptr;
    if (Y)
      Result = B.CreateBinOp(cast<BinaryOperator>(Bytes)->getOpcode(), X, Y);
  } else if (isa<SExtInst, ZExtInst, TruncInst>(Bytes)) {
    if (Value *Part = Divide(cast<CastInst>(Bytes)->getOperand(0), Size))
      Result = B.CreateCast(cast<CastInst>(Bytes)->getOpcode(), Part, Bytes->getType());
  } else if (auto *Phi = dyn_cast<PHINode>(Bytes);
             Phi && all_of(Phi->incoming_values(), [&](Value *V) {
               IRBuilder<> Early(
                   Phi->getIncomingBlock(find(Phi->incoming_values(), V) - Phi->op_begin())
                       ->getTerminator());
               return quotient(Early, V, Size, std::max(Depth + 1, MaxDepth - 3));
             })) {
    Result = B.CreateExactSDiv(Bytes, ConstantInt::get(Bytes->getType(), Size));
  }
  if (!Result && isPowerOf2_64(Size) && Bytes->getType() == Ty &&
      computeKnownBits(Bytes, B.GetInsertBlock()->getDataLayout()).countMinTrailingZeros() >=
          Log2_64(Size))
    Result = B.CreateAShr(Bytes, Log2_64(Size));
  return Result;
}

bool isComparison(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && is_contained({"memcmp", "bcmp"}, Call->getCalledFunction()->getName());
}

/// Zeros and ones mean the same at both widths, and so does equality.
bool ignoresWidth(const CallInst &Call) {
  if (const auto *Fill = dyn_cast<MemSetInst>(&Call))
    return match(Fill->getValue(), m_CombineOr(m_Zero(), m_AllOnes()));
  return !isComparison(Call) || isOnlyUsedInZeroEqualityComparison(&Call);
}

bool holdsUnsigned(const Shape &Is) {
  return Is.Is == Shape::Kind::Unsigned || (Is.Element && holdsUnsigned(*Is.Element)) ||
         any_of(Is.Members, [](const Shape::Member &Member) { return holdsUnsigned(*Member.Is); });
}

} // namespace

unsigned bulkPointers(const Instruction &I) {
  return isa<MemTransferInst>(I) || isComparison(I) ? 2 : isa<MemSetInst>(I) ? 1 : 0;
}

Value *exactQuotient(IRBuilderBase &B, Value *Bytes, uint64_t Size) {
  return Size == 0 ? nullptr : quotient(B, Bytes, Size, 0);
}

void translateBulk(Narrowing &N, CallInst &Call, ArrayRef<BulkOperand> Operands) {
  const auto IsNarrowed = [&](const BulkOperand &Side) {
    return Side.At.In && N.narrowedIn(*Side.At.In);
  };
  // clang copies between objects of one type. A mark on the source names it, or else the target is
  // a variable that starts as a constant.
  const auto *Constant =
      Operands.size() == 2 ? dyn_cast<GlobalVariable>(Call.getArgOperand(1)) : nullptr;
  const bool Initializes = Constant && !declaredShape(*Constant, N.Table) && Operands[0].At.In;
  if (Initializes)
    N.CopiedTo[Constant] = Operands[0].At;
  const bool Marked = builtinOf(Call.getArgOperand(Operands.size() - 1)) == Builtin::MarkObject;
  const bool Written = any_of(Operands, [](const BulkOperand &Side) { return Side.IsView; });
  const BulkOperand &Leader = Written ? *find_if(Operands, IsNarrowed)
                              : Marked || (!Initializes && !IsNarrowed(Operands.front()))
                                  ? Operands.back()
                                  : Operands.front();
  if (!IsNarrowed(Leader))
    return;

  const Position At = Leader.At;
  const Shape &Element = *At.reduced().In;
  const Shape &Unit = Element.RunOf ? *Element.RunOf : Element;
  const auto *Length = dyn_cast<ConstantInt>(Call.getArgOperand(LengthOperand));
  const uint64_t Compared = Length ? Length->getZExtValue() : Unit.Size << 12;
  const Position Opaque{&N.shapeOf(Type::getInt8Ty(Call.getContext())), 0};
  const bool Agree = !Written || all_of(Operands, [&](const BulkOperand &Side) {
    return N.Stored.alike(At, Side.IsView ? Side.At : Opaque, Compared);
  });
  IRBuilder<> B(&Call);
  Value *Count = Length ? nullptr : exactQuotient(B, Call.getArgOperand(LengthOperand), Unit.Size);
  if (!Agree || (!Length && !Count) ||
      (!ignoresWidth(Call) && !N.Stored.alike(At, Opaque, Compared)))
    return N.refuseBytes(Call, Element);

  if (isa<MemSetInst>(Call) && match(Call.getArgOperand(1), m_AllOnes()) &&
      N.narrowedIn(Element) & Int64 && holdsUnsigned(Element))
    N.keep(*Call.getFunction(), abi::Limits::unsigned64);
  Call.setArgOperand(
      LengthOperand,
      Count ? B.CreateMul(Count, B.getInt64(N.Stored.size(Unit)))
            : B.getInt64(std::max<int64_t>(N.Stored.end(At + Compared) - N.Stored.start(At), 0)));
  Call.setMetadata(LLVMContext::MD_tbaa_struct, nullptr);
  for (unsigned Index = 0; Index != Operands.size(); ++Index) {
    const Align Known = std::min(Call.getParamAlign(Index).valueOrOne(), Align(4));
    Call.removeParamAttrs(Index, AttributeMask()
                                     .addAttribute(Attribute::Alignment)
                                     .addAttribute(Attribute::Dereferenceable));
    Call.addParamAttr(Index, Attribute::getWithAlignment(Call.getContext(), Known));
  }
  N.changed(Call, N.narrowedIn(Element), "the length of an operation on '" + Element.Name + "'");
}

} // namespace vkcc
