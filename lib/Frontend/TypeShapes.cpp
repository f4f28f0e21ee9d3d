// The shapes of C++ types.
#include "Frontend/Marking.h"

#include "clang/AST/RecordLayout.h"
#include "clang/CodeGen/CodeGenABITypes.h"
#include "clang/CodeGen/ModuleBuilder.h"

namespace vkcc {
namespace {

using Kind = Shape::Kind;

Align requiredBy(const clang::Decl &D) { return Align(std::max(D.getMaxAlignment() / 8, 1U)); }

bool isEmpty(clang::QualType Ty) {
  const clang::CXXRecordDecl *Record = Ty->getAsCXXRecordDecl();
  return Record && !Record->isDynamicClass() &&
         all_of(Record->bases(), [](const auto &Base) { return isEmpty(Base.getType()); }) &&
         all_of(Record->fields(), [](const auto *Field) { return isEmpty(Field->getType()); });
}

/// A union is a record of its largest member, if that member's numbers cover the others'.
void settleUnion(Shape &Union) {
  const auto SizeOf = [](const Shape::Member &Member) { return Member.Is->Size; };
  const auto Largest = max_element(
      Union.Members, [&](const auto &A, const auto &B) { return SizeOf(A) < SizeOf(B); });
  const bool Agree = all_of(Union.Members, [&](const Shape::Member &Member) {
    return Member.Is == Largest->Is || (Member.Is->RunOf && Largest->Is->RunOf &&
                                        Member.Is->RunOf->Is == Largest->Is->RunOf->Is);
  });
  if (!Agree)
    Union.Is = Kind::Union;
  else if (!Union.Members.empty())
    Union.Members = {Shape::Member(*Largest)};
}

} // namespace

TypeShapes::TypeShapes(clang::ASTContext &AST, Shapes &Table) : Table(Table), AST(AST) {
  for (const clang::Type *Ty : AST.getTypes())
    if (const auto *Pointer = dyn_cast<clang::MemberPointerType>(Ty);
        Pointer && Pointer->isMemberDataPointer() && !Pointer->isDependentType())
      PointedInto.insert(Pointer->getMostRecentCXXRecordDecl()->getCanonicalDecl());
}

const Shape &TypeShapes::of(clang::QualType Written) {
  clang::Qualifiers Ignored;
  const clang::QualType Ty =
      AST.getUnqualifiedArrayType(Written.getCanonicalType().getAtomicUnqualifiedType(), Ignored);
  if (const Shape *Found = Known.lookup(Ty.getTypePtr()))
    return *Found;
  Shape New = describe(Ty);
  New.Name = Ty.getAsString(naming(AST));
  return *(Known[Ty.getTypePtr()] = &Table.add(std::move(New)));
}

Shape TypeShapes::describe(clang::QualType Ty) {
  Shape New;
  const auto SetElement = [&](clang::QualType Element) {
    New.Element = &of(Element);
    New.Is = New.Element->Is == Kind::Bytes ? Kind::Bytes : Kind::Array;
  };
  if (Ty->isIncompleteArrayType() || Ty->isVariableArrayType()) {
    SetElement(Ty->getAsArrayTypeUnsafe()->getElementType());
    New.Size = 0;
    New.Alignment = New.Element->Alignment;
    return New;
  }
  if (Ty->isIncompleteType() || Ty->isFunctionType()) {
    New.Is = Kind::Void;
    return New;
  }
  New.Size = Ty->isReferenceType() ? 8 : AST.getTypeSizeInChars(Ty).getQuantity();
  New.Alignment = Ty->isReferenceType() ? Align(8) : AST.getTypeAlignInChars(Ty).getAsAlign();
  if (Ty->isCharType() || Ty->isStdByteType())
    New.Is = Kind::Bytes;
  else if (Ty->isRealFloatingType() && New.Size == 8)
    New.Is = Kind::Double;
  else if ((Ty->isIntegralOrEnumerationType() || Ty->isMemberDataPointerType()) && New.Size == 8)
    New.Is = Ty->isUnsignedIntegerOrEnumerationType() ? Kind::Unsigned : Kind::Signed;
  else if (Ty->isMemberFunctionPointerType())
    SetElement(AST.LongTy);
  else if (const auto *Array = Ty->getAsArrayTypeUnsafe())
    SetElement(Array->getElementType());
  else if (const auto *Complex = Ty->getAs<clang::ComplexType>())
    SetElement(Complex->getElementType());
  else if (const auto *Vector = Ty->getAs<clang::VectorType>())
    SetElement(Vector->getElementType());
  else if (const clang::CXXRecordDecl *Record = Ty->getAsCXXRecordDecl())
    describeRecord(New, *Record);
  return New;
}

void TypeShapes::describeRecord(Shape &New, const clang::CXXRecordDecl &Record) {
  const clang::ASTRecordLayout &Layout = AST.getASTRecordLayout(&Record);
  New.Is = Kind::Record;
  New.Required = requiredBy(Record);
  const auto AddBase = [&](const clang::CXXBaseSpecifier &Base) {
    const clang::CXXRecordDecl *Class = Base.getType()->getAsCXXRecordDecl();
    const uint64_t Offset =
        (Base.isVirtual() ? Layout.getVBaseClassOffset(Class) : Layout.getBaseClassOffset(Class))
            .getQuantity();
    if (!Class->isEmpty())
      New.Members.push_back({&of(Base.getType()), Offset, Align(1), true});
  };
  if (Layout.hasOwnVFPtr())
    New.Members.push_back({&of(AST.VoidPtrTy), 0});
  for (const clang::CXXBaseSpecifier &Base : Record.bases())
    if (!Base.isVirtual())
      AddBase(Base);
  for_each(Record.vbases(), AddBase);
  addFields(New, Record);
  sort(New.Members, [](const auto &A, const auto &B) { return A.Offset < B.Offset; });

  for (const auto [Index, Member] : enumerate(New.Members)) {
    Member.Pinned |= Record.getNumVBases() != 0 || PointedInto.contains(Record.getCanonicalDecl());
    if (Member.Is)
      continue;
    // clang may access a run of bit-fields together with the padding after it.
    const bool Last = Record.isUnion() || Index + 1 == New.Members.size();
    const uint64_t Size = (Last ? New.Size : New.Members[Index + 1].Offset) - Member.Offset;
    Member.Is =
        &Table.add({.Size = Size, .Alignment = Align(bit_floor(std::min<uint64_t>(Size | 1, 8)))});
  }
  if (Record.isUnion())
    settleUnion(New);
}

/// A run of bit-fields becomes one member, which has no shape yet.
void TypeShapes::addFields(Shape &New, const clang::CXXRecordDecl &Record) {
  bool InRun = false;
  for (const clang::FieldDecl *Field : Record.fields()) {
    const bool Empty = isEmpty(Field->getType());
    if (Field->isZeroSize(AST) || (Empty && Record.isUnion()))
      continue;
    const uint64_t Offset = AST.getFieldOffset(Field) / 8;
    if (!Field->isBitField())
      New.Members.push_back(
          {&of(Field->getType()), Offset, requiredBy(*Field), Empty, Field->getNameAsString()});
    else if (!InRun)
      New.Members.push_back({nullptr, Offset});
    InRun = Field->isBitField();
  }
}

void TypeShapes::nameRecords(clang::CodeGenerator &Clang) {
  const Module &M = *Clang.GetModule();
  StringSet<> Used;
  // clang names a struct `<keyword>.<qualified name>`, without the template arguments.
  const auto Unqualified = [](StringRef Name) {
    Name = Name.split('.').second;
    return Name.substr(Name.rfind(':') + 1).split('.').first;
  };
  for (const StructType *Struct : M.getIdentifiedStructTypes())
    Used.insert(Unqualified(Struct->getName()));

  for (const clang::Type *Ty : to_vector<0>(AST.getTypes())) {
    const auto *Record = isa<clang::RecordType>(Ty) && Ty->isCanonicalUnqualified()
                             ? Ty->getAsCXXRecordDecl()
                             : nullptr;
    if (!Record || !Record->isCompleteDefinition() || Record->isDependentType() ||
        Record->isInvalidDecl() || (Record->getIdentifier() && !Used.contains(Record->getName())))
      continue;
    const clang::QualType Whole(Ty, 0);
    auto *Struct = cast<StructType>(clang::CodeGen::convertTypeForMemory(Clang.CGM(), Whole));
    Table.name(Struct, of(Whole));
    // A base class without its tail padding is another struct.
    for (const Shape::Member &Member : of(Whole).Members)
      if (const StructLayout &Offsets = *M.getDataLayout().getStructLayout(Struct);
          Member.Offset < Offsets.getSizeInBytes())
        if (auto *Part = dyn_cast<StructType>(
                Struct->getElementType(Offsets.getElementContainingOffset(Member.Offset)));
            Part && Part->hasName() && Part->getName().contains(".base") && !Record->isUnion())
          Table.name(Part, *Member.Is);
  }
}

} // namespace vkcc
