// Describes the types of parameters and variables, and refuses those that mean nothing on a device.
#include "Frontend/Unit.h"

#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

namespace vkcc {
namespace {

using abi::TypeKind;

/// A field of a lambda has the name of what it captures.
std::string nameOf(const clang::FieldDecl &Field) {
  const auto *Closure = cast<clang::CXXRecordDecl>(Field.getParent());
  if (!Closure->isLambda())
    return Field.getNameAsString();
  const clang::LambdaCapture &Capture = *Closure->getCapture(Field.getFieldIndex());
  return Capture.capturesVariable() ? Capture.getCapturedVar()->getNameAsString() : "this";
}

class Reflector {
public:
  explicit Reflector(Unit &U) : U(U) {}

  /// Keeps the first reason.
  void refuse(clang::QualType Ty, const char *Why) {
    // A program's memory has no type, so what lies behind a pointer is its own affair.
    if (!Problem.empty() || (BehindPointer && U.Options.InProgram))
      return;
    Problem = "'" + Ty.getAsString(naming(U.AST)) + "' " + Why;
    Culprit = Member;
  }

  uint32_t reflect(clang::QualType Written) {
    clang::Qualifiers Ignored;
    const clang::QualType Ty = U.AST.getUnqualifiedArrayType(
        Written.getCanonicalType().getAtomicUnqualifiedType(), Ignored);
    const size_t Index = find(U.Types, Ty) - U.Types.begin();
    if (Index == U.Types.size()) {
      // The entry exists before it is filled in, as a record may point to itself.
      U.Types.push_back(Ty);
      U.Reflection.types.emplace_back();
      abi::Type Described = describe(Ty);
      Described.name = Ty.getAsString(naming(U.AST));
      Described.stored_size = Described.size;
      U.Reflection.types[Index] = std::move(Described);
    }
    return Index;
  }

  std::string Problem;
  const clang::FieldDecl *Culprit = nullptr;

private:
  abi::Type describe(clang::QualType Ty) {
    abi::Type Info;
    Info.size = 1;
    if (Ty->isReferenceType() && U.Options.InProgram && (BehindPointer || !U.Options.SingleSource))
      describeObject(Info, U.AST.getPointerType(Ty.getNonReferenceType()));
    else if (Ty->isReferenceType())
      refuse(Ty, "is a reference; use a value or a pointer to device memory");
    else if (Ty->isFunctionType() || Ty->isMemberPointerType())
      refuse(Ty, "is a function or member of the host's program; pass a number to switch on, or "
                 "make it a template argument");
    else if (Ty->isVariablyModifiedType())
      refuse(Ty, "has a size that is not constant; use a pointer to its elements");
    else if (Ty->isIncompleteArrayType())
      describeArray(Info, Ty->getAsArrayTypeUnsafe()->getElementType(), Info.size = 0);
    else if (!Ty->isIncompleteType())
      describeObject(Info, Ty);
    return Info;
  }

  void describeObject(abi::Type &Info, clang::QualType Ty) {
    const uint64_t Size = U.AST.getTypeSizeInChars(Ty).getQuantity();
    Info.size = Size;
    if (!isUInt<32>(Size)) {
      refuse(Ty, "takes 4 GiB or more; use a pointer to its elements");
    } else if (Ty->isFunctionPointerType() && (U.Options.Cuda || BehindPointer)) {
      // It holds a number that a kernel has given it. A call through the host's address fails.
      Info.kind = TypeKind::bytes;
    } else if (Ty->isPointerType()) {
      const SaveAndRestore Behind(BehindPointer, true);
      Info.kind = TypeKind::pointer;
      Info.const_element = U.AST.getBaseElementType(Ty->getPointeeType()).isConstQualified();
      Info.element = reflect(Ty->getPointeeType());
    } else if (Ty->hasBooleanRepresentation() && !Ty->isVectorType()) {
      Info.kind = TypeKind::boolean;
    } else if (Ty->isIntegralOrEnumerationType() && !Ty->isBitIntType()) {
      Info.kind = Ty->isSignedIntegerOrEnumerationType() ? TypeKind::signed_integer
                                                         : TypeKind::unsigned_integer;
    } else if (Ty->isRealFloatingType() && Size <= 8) {
      Info.kind = Ty->isBFloat16Type() ? TypeKind::bfloat : TypeKind::floating;
    } else if (Ty->isRealFloatingType()) {
      refuse(Ty, "is wider than any device's floating point; use double");
    } else if (const auto *Array = Ty->getAsArrayTypeUnsafe()) {
      describeArray(Info, Array->getElementType(), Size);
    } else if (const auto *Complex = Ty->getAs<clang::ComplexType>()) {
      describeArray(Info, Complex->getElementType(), Size);
    } else if (Ty->isVectorType() && !Ty->isExtVectorBoolType()) {
      describeArray(Info, Ty->castAs<clang::VectorType>()->getElementType(), Size);
    } else if (const clang::CXXRecordDecl *Record = Ty->getAsCXXRecordDecl()) {
      // A kernel can construct a dynamic class in a buffer. nvcc also copies one that is passed.
      if (annotation(*Record, "vkcc.number"))
        describeObject(Info, Record->field_begin()->getType());
      else if (!Record->isDynamicClass())
        describeRecord(Info, *Record);
      else if (!BehindPointer && !U.Options.InProgram)
        refuse(Ty, "has virtual functions or bases, whose tables are the host's; pass its data "
                   "and construct it in the kernel");
    } else {
      refuse(Ty, "has no layout that host and device agree on; use a standard type");
    }
  }

  void describeArray(abi::Type &Info, clang::QualType Element, uint64_t Size) {
    Info.kind = TypeKind::array;
    Info.element = reflect(Element);
    Info.count = Size / std::max<uint64_t>(U.AST.getTypeSizeInChars(Element).getQuantity(), 1);
  }

  void describeRecord(abi::Type &Info, const clang::CXXRecordDecl &Record) {
    const clang::ASTRecordLayout &Layout = U.AST.getASTRecordLayout(&Record);
    std::vector<abi::Field> Fields;
    const auto Add = [&](std::string Name, clang::QualType Ty, uint32_t Offset) {
      Fields.push_back({std::move(Name), reflect(Ty), Offset, Offset});
    };
    for (const clang::CXXBaseSpecifier &Base : Record.bases())
      if (const clang::CXXRecordDecl *Class = Base.getType()->getAsCXXRecordDecl();
          !Class->isEmpty())
        Add(Class->getNameAsString(), Base.getType(),
            Layout.getBaseClassOffset(Class).getQuantity());

    const auto BitOffset = [&](const clang::FieldDecl *Field) {
      return Layout.getFieldOffset(Field->getFieldIndex());
    };
    for (auto Next = Record.field_begin(); Next != Record.field_end();) {
      const clang::FieldDecl *Field = *Next++;
      if (Field->isZeroSize(U.AST) || Field->isUnnamedBitField())
        continue;
      const SaveAndRestore Inside(Member, Field);
      const uint64_t Offset = BitOffset(Field) / 8;
      if (!Field->isBitField()) {
        checkCapture(*Field);
        Add(nameOf(*Field), Field->getType(), Offset);
        continue;
      }
      const clang::FieldDecl *Last = Field;
      while (Next != Record.field_end() && Next->isBitField() && !Next->isZeroSize(U.AST))
        Last = *Next++;
      const uint64_t End = divideCeil(BitOffset(Last) + Last->getBitWidthValue(), 8);
      Fields.push_back(
          {Field->getNameAsString(), bytes(End - Offset), uint32_t(Offset), uint32_t(Offset)});
    }
    // The members of a union were visited only to check them.
    if (!Record.isUnion()) {
      Info.kind = TypeKind::record;
      Info.fields = std::move(Fields);
    }
  }

  void checkCapture(const clang::FieldDecl &Field) const {
    if (!U.Options.SingleSource || BehindPointer ||
        !cast<clang::CXXRecordDecl>(Field.getParent())->isLambda())
      return;
    const std::string Start = "the kernel captures '" + nameOf(Field) + "'";
    if (Field.getType()->isReferenceType())
      U.error(Field.getLocation(), Start + " by reference, and a device cannot reach the host's "
                                           "variables; capture it by value");
    else if (!Field.getType().isTriviallyCopyableType(U.AST))
      U.error(Field.getLocation(), Start +
                                       ", which cannot be copied to a device; pass a buffer as an "
                                       "argument, or capture a vkcc::view of it");
  }

  /// The type of a run of bit-fields, which has no C++ type.
  uint32_t bytes(uint32_t Size) {
    U.Types.emplace_back();
    abi::Type &Info = U.Reflection.types.emplace_back();
    Info.name = "bit-fields";
    Info.size = Info.stored_size = Size;
    return U.Types.size() - 1;
  }

  Unit &U;
  const clang::FieldDecl *Member = nullptr;
  bool BehindPointer = false;
};

} // namespace

uint32_t reflectParameter(Unit &U, const clang::ParmVarDecl &Parameter) {
  Reflector Types(U);
  clang::QualType Ty = Parameter.getType();
  // As under nvcc, a program's stub passes a reference's address, and any object goes as its bytes.
  if (U.Options.InProgram && Ty->isReferenceType())
    Ty = U.AST.getPointerType(Ty.getNonReferenceType());
  const uint32_t Index = Types.reflect(Ty);
  if (U.Options.SingleSource && U.failed())
    return Index;
  if ((!U.Options.Cuda || U.Options.SingleSource) && !Ty.isTriviallyCopyableType(U.AST))
    Types.refuse(Ty, "is not trivially copyable; pass its data as pointers and numbers");
  if (!Types.Problem.empty())
    U.error(Parameter.getLocation(), "kernel parameter '" + Parameter.getNameAsString() +
                                         "' cannot be passed to a device: " + Types.Problem);
  if (Types.Culprit)
    U.note(Types.Culprit->getLocation(), "reached through this member");
  return Index;
}

Reflected reflectType(Unit &U, clang::QualType Ty) {
  const size_t Known = U.Types.size();
  Reflector Types(U);
  const uint32_t Index = Types.reflect(Ty);
  if (!Types.Problem.empty()) {
    U.Types.resize(Known);
    U.Reflection.types.resize(Known);
  }
  return {Index, Types.Problem};
}

} // namespace vkcc
