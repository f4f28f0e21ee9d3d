// Finds the kernels of a file and checks their declarations.
#include "Frontend/Unit.h"

#include "clang/AST/Expr.h"
#include "clang/Basic/Diagnostic.h"

namespace vkcc {
namespace {

constexpr uint64_t MaxWorkgroupSize = 65536;

void report(const Unit &U, clang::DiagnosticsEngine::Level Level, clang::SourceLocation Where,
            const Twine &Message) {
  clang::DiagnosticsEngine &Engine = U.AST.getDiagnostics();
  Engine.Report(Where, Engine.getCustomDiagID(Level, "%0")) << Message.str();
}

std::string sourceName(const Unit &U, const clang::FunctionDecl &Function) {
  std::string Name;
  raw_string_ostream OS(Name);
  Function.getNameForDiagnostic(OS, naming(U.AST), /*Qualified=*/true);
  return Name;
}

std::array<uint32_t, 3> workgroupOf(const Unit &U, const clang::FunctionDecl &Function) {
  const clang::AnnotateAttr *Size = annotation(Function, "vkcc.workgroup");
  if (!Size)
    return {};
  if (Size->args_size() == 0 || Size->args_size() > 3) {
    U.error(Size->getLocation(), "VKCC_WORKGROUP takes one, two or three sizes");
    return {};
  }
  std::array<uint32_t, 3> Axes{1, 1, 1};
  uint64_t Total = 1;
  for (const auto [Axis, Argument] : enumerate(Size->args())) {
    const std::optional<APSInt> Value = Argument->getIntegerConstantExpr(U.AST);
    if (!Value || *Value < 1) {
      U.error(Argument->getExprLoc(), "a workgroup size must be a positive integer");
      return {};
    }
    Axes[Axis] = Value->getLimitedValue(MaxWorkgroupSize + 1);
    Total *= Axes[Axis];
  }
  if (Total > MaxWorkgroupSize)
    U.error(Size->getLocation(), "a workgroup has at most " + Twine(MaxWorkgroupSize) +
                                     " invocations, and most devices run 1024; use a smaller size");
  return Axes;
}

void checkSignature(const Unit &U, const clang::FunctionDecl &Function, const std::string &Name) {
  const auto Refuse = [&](const char *Why) {
    U.error(Function.getLocation(), "kernel '" + Name + "' " + Why);
  };
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(&Function);
  if (Method && Method->isInstance())
    Refuse("is a non-static member function; make it static, or call it from a kernel");
  else if (!Function.getReturnType()->isVoidType())
    Refuse("must return void; write the result through a pointer parameter");
  else if (Function.isVariadic())
    Refuse("takes a variable number of arguments; give it a fixed list of parameters");
  else if (Function.isConsteval())
    Refuse("is consteval, so it cannot run on a device; remove 'consteval'");
}

void addKernel(Unit &U, const clang::FunctionDecl &Function, const std::string &Name) {
  for (const KernelSource &Earlier : U.Kernels)
    if (Earlier.Name == Name) {
      U.error(Function.getLocation(), "there is already a kernel named '" + Name +
                                          "'; kernels are launched by name, so rename one of them");
      return U.note(Earlier.Definition->getLocation(), "the other kernel is here");
    }
  checkSignature(U, Function, Name);
  abi::Kernel Info;
  Info.name = Name;
  Info.workgroup = workgroupOf(U, Function);
  for (const clang::ParmVarDecl *Parameter : Function.parameters())
    Info.parameters.push_back({Parameter->getNameAsString(), reflectParameter(U, *Parameter), 0});
  U.Kernels.push_back({Name, &Function});
  U.Reflection.kernels.push_back(std::move(Info));
}

void addInstance(Unit &U, const clang::VarDecl &Pointer, StringRef Name) {
  const clang::APValue *Value = Pointer.evaluateValue();
  const auto *Function = Value && Value->isLValue()
                             ? dyn_cast_or_null<clang::FunctionDecl>(
                                   Value->getLValueBase().dyn_cast<const clang::ValueDecl *>())
                             : nullptr;
  if (Function && Function->getDefinition())
    addKernel(U, *Function->getDefinition(), Name.str());
  else
    U.error(Pointer.getInit()->getExprLoc(),
            "--instantiate needs a function that the file defines, as in 'name=gemm<128, 8>'");
}

} // namespace

void Unit::error(clang::SourceLocation Where, const Twine &Message) const {
  report(*this, clang::DiagnosticsEngine::Error, Where, Message);
}

void Unit::note(clang::SourceLocation Where, const Twine &Message) const {
  report(*this, clang::DiagnosticsEngine::Note, Where, Message);
}

bool Unit::failed() const { return AST.getDiagnostics().hasErrorOccurred(); }

clang::PrintingPolicy naming(const clang::ASTContext &AST) {
  clang::PrintingPolicy Policy(AST.getLangOpts());
  Policy.AnonymousTagLocations = false;
  Policy.SuppressUnwrittenScope = true;
  Policy.FullyQualifiedName = true;
  return Policy;
}

const clang::AnnotateAttr *annotation(const clang::Decl &D, StringRef Name) {
  for (const auto *Attribute : D.specific_attrs<clang::AnnotateAttr>())
    if (Attribute->getAnnotation() == Name)
      return Attribute;
  return nullptr;
}

void findKernels(Unit &U) {
  for (const clang::DeclaratorDecl *D : U.Definitions) {
    if (const auto *Variable = dyn_cast<clang::VarDecl>(D)) {
      StringRef Name = Variable->getIdentifier() ? Variable->getName() : "";
      if (Name.consume_front(InstancePrefix))
        addInstance(U, *Variable, Name);
      else if (annotation(*D, "vkcc.kernel"))
        U.error(D->getLocation(), "VKCC_KERNEL marks a function; call this from one");
      continue;
    }
    const auto &Function = *cast<clang::FunctionDecl>(D);
    // A template becomes a kernel only where it is instantiated on purpose.
    const clang::TemplateSpecializationKind Kind = Function.getTemplateSpecializationKind();
    if (!Function.doesThisDeclarationHaveABody() || Kind == clang::TSK_ImplicitInstantiation ||
        Kind == clang::TSK_ExplicitInstantiationDeclaration)
      continue;
    if (annotation(Function, "vkcc.kernel"))
      addKernel(U, Function, sourceName(U, Function));
    else if (Kind == clang::TSK_Undeclared && annotation(Function, "vkcc.workgroup"))
      U.error(Function.getLocation(), "only a kernel has a workgroup size; add VKCC_KERNEL");
  }
}

} // namespace vkcc
