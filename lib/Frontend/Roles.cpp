// Finds the parameters whose fields the runtime fills in. docs/abi.md describes the roles.
#include "Frontend/Values.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"

namespace vkcc {
namespace {

using abi::Role;
using abi::TypeKind;

Role roleOf(clang::QualType Ty) {
  const clang::CXXRecordDecl *Record = Ty.isNull() ? nullptr : Ty->getAsCXXRecordDecl();
  if (!Record)
    return Role::none;
  return annotation(*Record, "vkcc.view")        ? Role::view
         : annotation(*Record, "vkcc.reduction") ? Role::reduction
         : annotation(*Record, "vkcc.local")     ? Role::local
                                                 : Role::none;
}

clang::VarDecl *findIdentity(const clang::CXXRecordDecl &Record) {
  if (auto *Own = Record.lookup(&Record.getASTContext().Idents.get("identity"))
                      .find_first<clang::VarDecl>())
    return Own;
  for (const clang::CXXBaseSpecifier &Base : Record.bases())
    if (clang::VarDecl *Inherited = findIdentity(*Base.getType()->getAsCXXRecordDecl()))
      return Inherited;
  return nullptr;
}

class RoleFinder {
public:
  RoleFinder(Unit &U, clang::Sema &Sema) : U(U), Sema(Sema), Types(U.Reflection.types) {}

  void describe(uint32_t Index, clang::SourceLocation Where) {
    const Role Is = roleOf(U.Types[Index]);
    if (Is != Role::local && holdsLocal(Index))
      return U.error(Where, "shared memory that the launch sizes must be a parameter of its own, "
                            "not a member of '" +
                                Types[Index].name + "'");
    if (Is == Role::none || Types[Index].role != Role::none)
      return;
    const clang::CXXRecordDecl &Record = *U.Types[Index]->getAsCXXRecordDecl();
    Types[Index].role = Is;
    const std::string Problem =
        Is == Role::local ? describeLocal(Index, Record) : describeView(Index);
    if (!Problem.empty())
      U.error(Where, "'" + Types[Index].name + "' cannot be passed to a device: " + Problem);
    else if (Is == Role::reduction)
      describeIdentity(Types[Index], Record);
  }

private:
  bool holdsLocal(uint32_t Index) const {
    const abi::Type &Ty = Types[Index];
    return roleOf(U.Types[Index]) == Role::local ||
           (Ty.kind == TypeKind::array && holdsLocal(Ty.element)) ||
           any_of(Ty.fields, [&](const abi::Field &Field) { return holdsLocal(Field.type); });
  }

  /// The type of what starts at `Offset` and is neither a record nor an array, or null.
  const abi::Type *scalarAt(const abi::Type &Ty, uint32_t Offset) const {
    if (Ty.kind == TypeKind::array && Offset < Ty.size)
      return scalarAt(Types[Ty.element], Offset % Types[Ty.element].size);
    for (const abi::Field &Field : Ty.fields)
      if (Offset >= Field.offset)
        if (const abi::Type *Found = scalarAt(Types[Field.type], Offset - Field.offset))
          return Found;
    return Offset == 0 && Ty.kind != TypeKind::record ? &Ty : nullptr;
  }

  bool isWord(const abi::Type &Ty, uint32_t Offset) const {
    const abi::Type *Field = scalarAt(Ty, Offset);
    return Field && Field->kind == TypeKind::unsigned_integer && Field->size == 4;
  }

  std::string describeView(uint32_t Index) {
    abi::Type &Ty = Types[Index];
    const abi::Type *Data = scalarAt(Ty, 0);
    if (Ty.size != 16 || !Data || Data->kind != TypeKind::pointer || !isWord(Ty, 8) ||
        scalarAt(Ty, 12))
      return "its role needs just a pointer and then an unsigned count";
    Ty.element = Data->element;
    Ty.const_element = Data->const_element;
    return "";
  }

  std::string describeLocal(uint32_t Index, const clang::CXXRecordDecl &Record) {
    const auto *Instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&Record);
    const uint32_t Words = Types[Index].size / 4;
    if (!Instance || Instance->getTemplateArgs()[0].getKind() != clang::TemplateArgument::Type ||
        Words < 2 || Words > 4 ||
        !all_of(seq(Words), [&](uint32_t Word) { return isWord(Types[Index], 4 * Word); }))
      return "its role needs a type as the first template argument, an unsigned offset, and one to "
             "three unsigned extents";
    const clang::QualType Element = Instance->getTemplateArgs()[0].getAsType();
    if (!Sema.isCompleteType(Record.getLocation(), Element))
      return "the size of its elements is not known";
    const Reflected Described = reflectType(U, Element);
    Types[Index].element = Described.Index;
    Types[Index].count = Words - 1;
    return Described.Problem;
  }

  void describeIdentity(abi::Type &Ty, const clang::CXXRecordDecl &Record) {
    clang::VarDecl *Identity = findIdentity(Record);
    if (!Identity || !U.AST.hasSameUnqualifiedType(Identity->getType(), U.Types[Ty.element]))
      return;
    // No kernel need have used it.
    if (!Identity->getInit() && Identity->getInstantiatedFromStaticDataMember())
      Sema.InstantiateVariableDefinition(Record.getLocation(), Identity, /*Recursive=*/true);
    const clang::VarDecl *Definition = Identity->getInitializingDeclaration();
    if (!Definition)
      return;
    if (ConstantBytes Value = initialBytes(*Definition); Value.Problem == ValueProblem::None) {
      Ty.identity = std::move(Value.Bytes);
      Ty.identity.resize(Types[Ty.element].size);
    }
  }

  Unit &U;
  clang::Sema &Sema;
  std::vector<abi::Type> &Types;
};

} // namespace

void findRoles(Unit &U, clang::Sema &Sema) {
  RoleFinder Finder(U, Sema);
  for (const auto [Kernel, Info] : zip(U.Kernels, U.Reflection.kernels))
    for (const auto [Declared, Parameter] : zip(Kernel.Definition->parameters(), Info.parameters))
      Finder.describe(Parameter.type, Declared->getLocation());
}

} // namespace vkcc
