#include "Frontend/Values.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

namespace vkcc {
namespace {

using clang::APValue;
using clang::QualType;

/// Places are offsets in bits.
class Writer {
public:
  explicit Writer(const clang::ASTContext &AST) : AST(AST) {}

  void write(const APValue &Value, QualType Written, uint64_t At) {
    const QualType Ty = Written.getAtomicUnqualifiedType();
    switch (Value.getKind()) {
    case APValue::None:
    case APValue::Indeterminate:
      return;
    case APValue::Int:
      return writeBits(Value.getInt(), At);
    case APValue::Float:
      return writeBits(Value.getFloat().bitcastToAPInt(), At);
    case APValue::ComplexInt:
      writeBits(Value.getComplexIntReal(), At);
      return writeBits(Value.getComplexIntImag(), At + AST.getTypeSize(Ty) / 2);
    case APValue::ComplexFloat:
      writeBits(Value.getComplexFloatReal().bitcastToAPInt(), At);
      return writeBits(Value.getComplexFloatImag().bitcastToAPInt(), At + AST.getTypeSize(Ty) / 2);
    case APValue::Vector:
      return writeVector(Value, Ty->castAs<clang::VectorType>()->getElementType(), At);
    case APValue::Array:
      return writeArray(Value, AST.getAsArrayType(Ty)->getElementType(), At);
    case APValue::Struct:
      return writeRecord(Value, *Ty->getAsCXXRecordDecl(), At);
    case APValue::Union:
      if (const clang::FieldDecl *Active = Value.getUnionField())
        writeField(Value.getUnionValue(), *Active, At);
      return;
    default:
      if (Value.isLValue() && Value.isNullPointer())
        return;
      if (!Ty->isFunctionPointerType())
        Result.Problem = ValueProblem::Address;
      else if (Result.Problem == ValueProblem::None)
        Result.Problem = ValueProblem::Function;
    }
  }

  /// For an initializer that clang does not take for a constant.
  void construct(const clang::Expr &Initializer, uint64_t At) {
    const auto *Call = dyn_cast<clang::CXXConstructExpr>(Initializer.IgnoreImplicit());
    if (!Call || Call->getNumArgs() != 0) {
      Result.Problem = ValueProblem::NotConstant;
      return;
    }
    const uint64_t Stride = AST.getTypeSize(AST.getBaseElementType(Call->getType()));
    if (!Call->getConstructor()->isTrivial())
      repeat(At, At + AST.getTypeSize(Call->getType()), Stride,
             [&](uint64_t Next) { runConstructor(*Call->getConstructor(), Next); });
  }

  ConstantBytes Result;

private:
  void writeBits(const APInt &Bits, uint64_t At) {
    for (unsigned Bit = 0; Bit != Bits.getActiveBits(); ++Bit) {
      if (!Bits[Bit])
        continue;
      const uint64_t Byte = (At + Bit) / 8;
      Result.Bytes.resize(std::max<uint64_t>(Result.Bytes.size(), Byte + 1));
      Result.Bytes[Byte] |= std::byte(1) << (At + Bit) % 8;
    }
  }

  /// Stops at once if the first element is all zeros, so that large arrays cost nothing.
  void repeat(uint64_t At, uint64_t End, uint64_t Stride, function_ref<void(uint64_t)> Element) {
    for (uint64_t Next = At; Next < End && (Next == At || Result.Bytes.size() * 8 > At);
         Next += Stride)
      Element(Next);
  }

  void writeVector(const APValue &Value, QualType Element, uint64_t At) {
    for (unsigned Index = 0; Index != Value.getVectorLength(); ++Index)
      write(Value.getVectorElt(Index), Element, At + Index * AST.getTypeSize(Element));
  }

  void writeArray(const APValue &Value, QualType Element, uint64_t At) {
    const uint64_t Stride = AST.getTypeSize(Element);
    const unsigned Listed = Value.getArrayInitializedElts();
    for (unsigned Index = 0; Index != Listed; ++Index)
      write(Value.getArrayInitializedElt(Index), Element, At + Index * Stride);
    repeat(At + Listed * Stride, At + Value.getArraySize() * Stride, Stride,
           [&](uint64_t Next) { write(Value.getArrayFiller(), Element, Next); });
  }

  uint64_t offsetOfBase(const clang::CXXRecordDecl &Record, const clang::Type &Base) const {
    return AST.toBits(
        AST.getASTRecordLayout(&Record).getBaseClassOffset(Base.getAsCXXRecordDecl()));
  }

  void writeRecord(const APValue &Value, const clang::CXXRecordDecl &Record, uint64_t At) {
    if (Record.isDynamicClass()) {
      Result.Problem = ValueProblem::Address;
      return;
    }
    for (const auto [Index, Base] : enumerate(Record.bases()))
      write(Value.getStructBase(Index), Base.getType(), At + offsetOfBase(Record, *Base.getType()));
    for (const clang::FieldDecl *Field : Record.fields())
      writeField(Value.getStructField(Field->getFieldIndex()), *Field, At);
  }

  void writeField(const APValue &Value, const clang::FieldDecl &Field, uint64_t Record) {
    const uint64_t At = Record + AST.getFieldOffset(&Field);
    if (Field.isBitField() && Value.isInt())
      writeBits(Value.getInt().zextOrTrunc(Field.getBitWidthValue()), At);
    else
      write(Value, Field.getType(), At);
  }

  void runConstructor(const clang::CXXConstructorDecl &Declared, uint64_t At) {
    const auto *Defined = cast_or_null<clang::CXXConstructorDecl>(Declared.getDefinition());
    if (!Defined || !Defined->hasTrivialBody() || Declared.getParent()->isDynamicClass()) {
      Result.Problem = ValueProblem::NotConstant;
      return;
    }
    for (const clang::CXXCtorInitializer *Part : Defined->inits()) {
      const clang::Expr &Initializer = *Part->getInit();
      const clang::FieldDecl *Field = Part->getAnyMember();
      uint64_t Place = At;
      if (Part->isIndirectMemberInitializer())
        Place += AST.getFieldOffset(Part->getIndirectMember());
      else if (Field)
        Place += AST.getFieldOffset(Field);
      else if (Part->isBaseInitializer())
        Place += offsetOfBase(*Declared.getParent(), *Part->getBaseClass());

      if (clang::Expr::EvalResult Value;
          !Initializer.EvaluateAsRValue(Value, AST) || Value.HasSideEffects)
        construct(Initializer, Place);
      else if (Field)
        writeField(Value.Val, *Field, Place - AST.getFieldOffset(Field));
      else
        write(Value.Val, Initializer.getType(), Place);
    }
  }

  const clang::ASTContext &AST;
};

} // namespace

ConstantBytes bytesOf(const clang::ASTContext &AST, const APValue &Value, QualType Ty) {
  Writer Out(AST);
  Out.write(Value, Ty, 0);
  return std::move(Out.Result);
}

ConstantBytes initialBytes(const clang::VarDecl &Variable) {
  const clang::Expr *Initializer = Variable.getInit();
  if (!Initializer)
    return {};
  if (const APValue *Value = Variable.evaluateValue())
    return bytesOf(Variable.getASTContext(), *Value, Variable.getType());
  Writer Out(Variable.getASTContext());
  Out.construct(*Initializer, 0);
  return std::move(Out.Result);
}

} // namespace vkcc
