#include "IR/Marks.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

const Shape *runOfMembers(const Shape &Record) {
  const Shape *Number = Record.Members.empty() ? nullptr : Record.Members.front().Is->RunOf;
  uint64_t End = 0;
  for (const Shape::Member &Member : Record.Members) {
    if (!Number || !Member.Is->RunOf || Member.Is->RunOf->Is != Number->Is ||
        Member.Offset != End || (Member.Pinned && End != 0) || Member.Required > Align(4))
      return nullptr;
    End += Member.Is->Size;
  }
  return End == Record.Size && Record.Required <= Align(4) ? Number : nullptr;
}

} // namespace

const Shape &Shapes::add(Shape New) {
  New.Index = All.size();
  Shape &Added = All.emplace_back(std::move(New));
  if (Added.isNumber()) {
    Added.Holds = Added.Is == Shape::Kind::Double ? Float64 : Int64;
    Added.RunOf = &Added;
  } else if (Added.Element) {
    Added.Holds = Added.Element->Holds;
    Added.RunOf = Added.Element->RunOf;
  } else if (Added.Is == Shape::Kind::Record) {
    Added.RunOf = runOfMembers(Added);
  }
  for (const Shape::Member &Member : Added.Members)
    Added.Holds = Added.Holds | Member.Is->Holds;
  return Added;
}

const Shape &Shapes::of(Type *Ty, const DataLayout &Sizes) {
  if (const Shape *Known = OfType.lookup(Ty))
    return *Known;
  Shape New{.Size = Sizes.getTypeAllocSize(Ty), .Alignment = Sizes.getABITypeAlign(Ty), .Host = Ty};
  if (Ty->isDoubleTy() || Ty->isIntegerTy(64)) {
    New.Is = Ty->isDoubleTy() ? Shape::Kind::Double : Shape::Kind::Signed;
  } else if (Ty->isArrayTy() || Ty->isVectorTy()) {
    New.Is = Shape::Kind::Array;
    New.Element = &of(Ty->getContainedType(0), Sizes);
  } else if (auto *Struct = dyn_cast<StructType>(Ty)) {
    New.Is = Shape::Kind::Record;
    for (const auto [Index, Field] : enumerate(Struct->elements()))
      New.Members.push_back(
          {&of(Field, Sizes), Sizes.getStructLayout(Struct)->getElementOffset(Index)});
  }
  return *(OfType[Ty] = &add(std::move(New)));
}

const Shape *declaredShape(const GlobalVariable &Variable, const Shapes &Table) {
  unsigned Index = 0;
  return to_integer(Variable.getAttribute(ShapeAttribute).getValueAsString(), Index) ? &Table[Index]
                                                                                     : nullptr;
}

Value *markObject(IRBuilderBase &B, Value *Pointer, const Shape &Is, int64_t Offset) {
  return callBuiltin(B, Builtin::MarkObject, Pointer->getType(),
                     {Pointer, B.getInt32(Is.Index), B.getInt64(Offset)});
}

void markVariables(Function &F, const Shapes &Table) {
  expandConstantExpressions(F);
  for (Instruction *I : collect(F))
    for (Use &Operand : I->operands()) {
      auto *Variable = dyn_cast<GlobalVariable>(Operand);
      const Shape *Is = Variable ? declaredShape(*Variable, Table) : nullptr;
      if (!Is || !Is->Holds || builtinOf(I) == Builtin::MarkObject)
        continue;
      auto *Phi = dyn_cast<PHINode>(I);
      IRBuilder<> B(Phi ? Phi->getIncomingBlock(Operand)->getTerminator() : I);
      auto *GEP = dyn_cast<GetElementPtrInst>(I);
      if (APInt Offset(64, 0); GEP && GEP->getSourceElementType()->isIntegerTy(8) &&
                               GEP->accumulateConstantOffset(F.getDataLayout(), Offset)) {
        replaceAndErase(*GEP, markObject(B, Variable, *Is, Offset.getSExtValue()));
        break;
      }
      if (Phi)
        Phi->setIncomingValueForBlock(B.GetInsertBlock(), markObject(B, Variable, *Is));
      else
        Operand = markObject(B, Variable, *Is);
    }
}

std::optional<APFloat> narrowConstant(const APFloat &Wide) {
  APFloat Narrow = Wide;
  bool Inexact = false;
  if (Narrow.convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven, &Inexact) &
      (APFloat::opOverflow | APFloat::opUnderflow))
    return std::nullopt;
  return Narrow;
}

} // namespace vkcc
