#include "Frontend/Variables.h"

#include "Frontend/Linkage.h"
#include "Frontend/Values.h"
#include "IR/Program.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

/// A constant of up to this size costs a launch no more than a pointer and its binding would.
constexpr uint32_t SmallConstant = 16;

/// The declaration that knows most.
const clang::VarDecl &definitionOf(const clang::VarDecl &Variable) {
  const clang::VarDecl *Definition = Variable.getInitializingDeclaration();
  return Definition ? *Definition : *Variable.getMostRecentDecl();
}

const clang::AnnotateAttr *markOf(const clang::VarDecl &Variable, StringRef Name) {
  for (const clang::VarDecl *Each : Variable.redecls())
    if (const clang::AnnotateAttr *Found = annotation(*Each, Name))
      return Found;
  return nullptr;
}

std::string sourceName(const Unit &U, const clang::VarDecl &Variable) {
  std::string Name;
  raw_string_ostream OS(Name);
  if (const auto *Owner = dyn_cast<clang::FunctionDecl>(Variable.getDeclContext())) {
    Owner->getNameForDiagnostic(OS, naming(U.AST), /*Qualified=*/true);
    OS << "::";
  }
  Variable.getNameForDiagnostic(OS, naming(U.AST), /*Qualified=*/true);
  return Name;
}

/// An instance of a variable template goes by the class that is its first argument, if it can.
std::string hostName(const Unit &U, const clang::VarDecl &Variable) {
  const auto IsTaken = [&](const std::string &Name) {
    return any_of(U.Reflection.variables, [&](const auto &Other) { return Other.name == Name; });
  };
  if (const auto *Instance = dyn_cast<clang::VarTemplateSpecializationDecl>(&Variable))
    if (const clang::TemplateArgument &First = Instance->getTemplateArgs()[0];
        First.getKind() == clang::TemplateArgument::Type && First.getAsType()->isRecordType())
      if (std::string Tag = First.getAsType().getAsString(naming(U.AST)); !IsTaken(Tag))
        return Tag;
  const std::string Plain = sourceName(U, Variable);
  std::string Name = Plain;
  for (unsigned Number = 2; IsTaken(Name); ++Number)
    Name = Plain + "#" + utostr(Number);
  return Name;
}

bool holdsPointer(ArrayRef<abi::Type> Types, const abi::Type &Ty) {
  return Ty.kind == abi::TypeKind::pointer ||
         (Ty.kind == abi::TypeKind::array && holdsPointer(Types, Types[Ty.element])) ||
         any_of(Ty.fields, [&](const auto &Each) { return holdsPointer(Types, Types[Each.type]); });
}

/// Returns why `Variable` cannot live on a device, or nothing.
std::string addVariable(Unit &U, const clang::VarDecl &Variable) {
  if (Variable.getType()->isIncompleteType())
    return "its size is not known; define it in this file";
  ConstantBytes Initial = initialBytes(Variable);
  if (Initial.Problem == ValueProblem::NotConstant)
    return "its initializer is not a constant; make it constexpr, or set it from the host";
  if (Initial.Problem != ValueProblem::None && !startsWithFunctions(U, Variable))
    return "it starts with an address, so kernels may only read it; start it as null, or keep an "
           "index";
  const Reflected Pointer = reflectType(U, U.AST.getPointerType(Variable.getType()));
  if (!Pointer.Problem.empty())
    return Pointer.Problem;

  const std::vector<abi::Type> &Types = U.Reflection.types;
  const uint32_t Index = Types[Pointer.Index].element;
  const bool Constant = markOf(Variable, "vkcc.constant");
  const bool ReadOnly = isDeviceTable(Variable);
  const bool ByValue = Constant && !ReadOnly && !U.Options.InProgram && !U.Options.Linkable &&
                       (Types[Index].size <= SmallConstant || holdsPointer(Types, Types[Index]));
  U.Variables[Variable.getCanonicalDecl()] = U.Reflection.variables.size();
  U.Reflection.variables.push_back(
      {hostName(U, Variable), Index, Constant || ReadOnly, ByValue, std::move(Initial.Bytes),
       U.Options.UnitId.empty() ? "" : symbolOf(Variable, U.Options.UnitId), ReadOnly});
  return "";
}

void addSpecConstant(Unit &U, const clang::VarDecl &Variable) {
  const clang::QualType Ty = Variable.getType();
  const uint64_t Bits = U.AST.getTypeSize(Ty);
  if (!(Ty->isIntegralOrEnumerationType() && !Ty->isBitIntType() && Bits <= 64) &&
      !(Ty->isRealFloatingType() && (Bits == 32 || Bits == 64)))
    return U.error(Variable.getLocation(), "a specialization constant is a bool, an integer, an "
                                           "enumeration, a float or a double; use VKCC_CONSTANT");
  std::vector<abi::SpecConstant> &Known = U.Reflection.constants;
  const uint32_t Id =
      Known.empty() ? uint32_t(VKCC_SPEC_FIRST_USER)
                    : Known.back().id + divideCeil(U.Reflection.types[Known.back().type].size, 4);
  U.Variables[Variable.getCanonicalDecl()] = Known.size();
  Known.push_back({Variable.getQualifiedNameAsString(), Id, reflectType(U, Ty).Index});
}

uint64_t defaultOf(const Unit &U, const clang::AnnotateAttr &Mark) {
  const auto &Given = *cast<clang::ConstantExpr>(*Mark.args_begin());
  uint64_t Bits = 0;
  const abi::Bytes Bytes = bytesOf(U.AST, Given.getAPValueResult(), Given.getType()).Bytes;
  for (const std::byte Byte : reverse(Bytes))
    Bits = Bits << 8 | std::to_integer<uint64_t>(Byte);
  return Bits;
}

void adoptSpecConstant(Unit &U, const clang::VarDecl &Variable, GlobalVariable &Global) {
  const uint64_t Default = defaultOf(U, *markOf(Variable, "vkcc.spec"));
  for (const clang::VarDecl *Each : Variable.redecls())
    for (const auto *Mark : Each->specific_attrs<clang::AnnotateAttr>())
      if (Mark->getAnnotation() == "vkcc.spec" && defaultOf(U, *Mark) != Default)
        return U.error(Mark->getLocation(), "specialization constant '" + Variable.getName() +
                                                "' has two different defaults; rename one");
  Global.addAttribute(SpecAttribute, utostr(U.Variables.lookup(Variable.getCanonicalDecl())));
  Global.addAttribute(DefaultAttribute, utostr(Default));
}

bool isOnlyRead(const Value &Pointer) {
  return all_of(Pointer.uses(), [](const Use &Each) {
    const User *By = Each.getUser();
    return isa<LoadInst>(By) || (isa<GEPOperator>(By) && isOnlyRead(*By)) ||
           (isa<MemTransferInst>(By) && Each.getOperandNo() == 1) ||
           (isa<Constant>(By) && !isa<GEPOperator>(By) && isOnlyRead(*By));
  });
}

bool isMarkedForDevice(const clang::VarDecl &Variable) {
  return (markOf(Variable, "vkcc.device") || markOf(Variable, "vkcc.constant")) &&
         !markOf(Variable, "vkcc.shared") && !Variable.isInvalidDecl() &&
         !Variable.getType()->isReferenceType() &&
         Variable.getTLSKind() == clang::VarDecl::TLS_None && !Variable.isConstexpr();
}

bool isTable(const clang::VarDecl &Variable) {
  return Variable.getType().isConstant(Variable.getASTContext()) && hasWrittenInitializer(Variable);
}

/// In CUDA, a static variable of a device's function is in device memory without a mark.
bool isDeviceLocal(const clang::VarDecl &Variable) {
  if (!Variable.isStaticLocal() || Variable.getTLSKind() != clang::VarDecl::TLS_None ||
      Variable.getType()->isReferenceType() ||
      Variable.getType().isConstant(Variable.getASTContext()))
    return false;
  for (const clang::DeclContext *Scope = Variable.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<clang::FunctionDecl>(Scope);
        Function && (annotation(*Function, "vkcc.device") || annotation(*Function, "vkcc.kernel")))
      return true;
  return false;
}

/// Another file might write it, so none may find it.
void keepAsTable(GlobalVariable &Global) {
  Global.setConstant(true);
  if (!Global.isDeclaration())
    Global.setLinkage(GlobalValue::InternalLinkage);
}

} // namespace

bool hasWrittenInitializer(const clang::VarDecl &Variable) {
  const clang::Expr *Initializer = Variable.getInit();
  const auto *Construction =
      Initializer ? dyn_cast<clang::CXXConstructExpr>(Initializer->IgnoreImplicit()) : nullptr;
  return Initializer && (!Construction || Variable.getInitStyle() == clang::VarDecl::CInit ||
                         Construction->getParenOrBraceRange().isValid());
}

bool isDeviceVariable(const clang::VarDecl &Declared) {
  const clang::VarDecl &Variable = definitionOf(Declared);
  return isMarkedForDevice(Variable) && !isTable(Variable);
}

bool isDeviceTable(const clang::VarDecl &Declared) {
  const clang::VarDecl &Variable = definitionOf(Declared);
  return isMarkedForDevice(Variable) && isTable(Variable) && !Variable.isStaticLocal() &&
         !Variable.getASTContext().getSourceManager().isInSystemHeader(Variable.getLocation());
}

bool isAddressTable(const clang::VarDecl &Variable) {
  return isDeviceVariable(Variable) && Variable.getInit() && Variable.hasConstantInitialization() &&
         is_contained({ValueProblem::Address, ValueProblem::Function},
                      initialBytes(Variable).Problem);
}

bool startsWithFunctions(const Unit &U, const clang::VarDecl &Variable) {
  return U.Options.InProgram && isAddressTable(Variable) &&
         initialBytes(Variable).Problem == ValueProblem::Function;
}

void findVariables(Unit &U) {
  for (const clang::DeclaratorDecl *D : U.Definitions) {
    const auto *Variable = dyn_cast<clang::VarDecl>(D);
    if (!Variable || U.Variables.contains(Variable->getCanonicalDecl()))
      continue;
    if (markOf(*Variable, "vkcc.spec"))
      addSpecConstant(U, *Variable);
    else if (isDeviceVariable(*Variable) || isDeviceTable(*Variable))
      addVariable(U, definitionOf(*Variable));
  }
}

std::vector<Definition> definitionsOf(const Unit &U) {
  std::vector<Definition> Found(U.Reflection.variables.size());
  for (const auto &[Declared, Index] : U.Variables)
    if (!markOf(*Declared, "vkcc.spec"))
      Found[Index] =
          !Declared->getDefinition() && !Declared->getInitializingDeclaration() ? Definition::Absent
          : U.AST.GetGVALinkageForVariable(&definitionOf(*Declared)) == clang::GVA_StrongExternal
              ? Definition::Strong
              : Definition::Weak;
  return Found;
}

void adoptVariable(Unit &U, const clang::VarDecl &Used, GlobalVariable &Global,
                   function_ref<Type *()> Declared) {
  const clang::VarDecl &Variable = definitionOf(Used);
  const clang::VarDecl *Key = Variable.getCanonicalDecl();
  if (markOf(Variable, "vkcc.spec")) {
    if (!U.Variables.contains(Key))
      addSpecConstant(U, Variable);
    return adoptSpecConstant(U, Variable, Global);
  }
  if (markOf(Variable, "vkcc.constant"))
    Global.addAttribute(ConstantMemoryAttribute);
  if (!isDeviceVariable(Variable) && !(U.Options.Cuda && isDeviceLocal(Variable)))
    return;
  // The file that defines it describes it.
  if (U.Options.Linkable && Variable.getType()->isIncompleteType())
    return;
  if (!U.Variables.contains(Key)) {
    // The marks of the second translation hide the uses, which the first has vouched for.
    const bool Judged = !U.Generated.empty();
    if (isAddressTable(Variable) &&
        (Judged || markOf(Variable, "vkcc.constant") || isOnlyRead(Global)))
      return keepAsTable(Global);
    if (const std::string Problem = addVariable(U, Variable); !Problem.empty())
      return U.error(Variable.getLocation(),
                     "'" + sourceName(U, Variable) + "' cannot be a device's variable: " + Problem);
  }
  if (startsWithFunctions(U, Variable)) // Its value comes once the functions have their numbers.
    Global.setLinkage(GlobalValue::WeakAnyLinkage);
  else
    makeDeclaration(Global, Declared());
  Global.addAttribute(VariableAttribute, utostr(U.Variables.lookup(Key)));
}

} // namespace vkcc
