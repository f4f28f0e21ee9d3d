// Finds the kernels of a file and checks their declarations.
#include "Support/Kernels.h"
#include "Frontend/HostErrors.h"

#include "clang/AST/Expr.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/SourceManager.h"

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

/// CUDA's kernels may be overloads, or instances for different lambdas.
std::string distinctName(const Unit &U, const clang::FunctionDecl &Function) {
  std::string Name = sourceName(U, Function);
  if (!U.Options.Cuda)
    return Name;
  if (any_of(U.Definitions, [&](const clang::DeclaratorDecl *D) {
        const auto *Other = dyn_cast<clang::FunctionDecl>(D);
        return Other && Other->getDeclName() == Function.getDeclName() && Other->hasBody() &&
               annotation(*Other, "vkcc.kernel") && !declaresSameEntity(Other, &Function) &&
               sourceName(U, *Other) == Name;
      }))
    Name += "(" +
            join(map_range(Function.parameters(),
                           [&](const clang::ParmVarDecl *Parameter) {
                             return Parameter->getType().getUnqualifiedType().getAsString(
                                 naming(U.AST));
                           }),
                 ", ") +
            ")";
  const size_t Earlier = count_if(U.Kernels, [&](const KernelSource &Kernel) {
    return StringRef(Kernel.Name).split('#').first == Name;
  });
  return Earlier == 0 ? Name : Name + "#" + utostr(Earlier + 1);
}

bool isOnlyNamedByOption(const Unit &U, const clang::FunctionDecl &Instance) {
  const clang::PresumedLoc First =
      U.AST.getSourceManager().getPresumedLoc(Instance.getPointOfInstantiation());
  return First.isValid() && First.getFilename() == InstanceFile;
}

/// Whether `Kernel` is one of Thrust's or CUB's, which only their own host code can launch.
bool belongsToCccl(const clang::FunctionDecl &Kernel) {
  const clang::DeclContext *Scope = &Kernel;
  while (!Scope->getParent()->isTranslationUnit())
    Scope = Scope->getParent();
  const auto *Outermost = dyn_cast<clang::NamespaceDecl>(Scope);
  return Outermost && is_contained({"cub", "thrust"}, Outermost->getName()) &&
         Kernel.getASTContext().getSourceManager().isInSystemHeader(Kernel.getLocation());
}

void checkChoice(const Unit &U) {
  const clang::SourceManager &Files = U.AST.getSourceManager();
  for (const std::string &Wanted : U.Options.Kernels)
    if (none_of(U.Kernels, [&](const KernelSource &Each) { return isCalled(Each.Name, Wanted); })) {
      if (U.Errors)
        U.Errors->revealAll();
      U.error(Files.getLocForStartOfFile(Files.getMainFileID()),
              "this file has no kernel '" + Wanted + "'; for a template, use --instantiate");
    }
  if (U.Errors && U.Kernels.empty() && !U.failed()) {
    U.Errors->revealAll();
    U.error(Files.getLocForStartOfFile(Files.getMainFileID()),
            "this file defines no kernel; a __global__ template needs a launch, an explicit "
            "instantiation or --instantiate");
  }
}

/// The function that `Pointer` points to, or null.
const clang::FunctionDecl *pointee(const clang::APValue &Pointer) {
  const clang::ValueDecl *Target = nullptr;
  if (Pointer.isLValue())
    Target = Pointer.getLValueBase().dyn_cast<const clang::ValueDecl *>();
  else if (Pointer.isMemberPointer())
    Target = Pointer.getMemberPointerDecl();
  const auto *Function = dyn_cast_or_null<clang::FunctionDecl>(Target);
  return Function && Function->getDefinition() ? Function->getDefinition() : Function;
}

/// A kernel that only forwards its arguments takes their names from the last ones of its callee.
void borrowNames(const clang::FunctionDecl &Function, std::vector<abi::Parameter> &Parameters) {
  const clang::AnnotateAttr *Names = annotation(Function, "vkcc.names");
  const auto *Given = Names && Names->args_size() == 1
                          ? dyn_cast<clang::ConstantExpr>(*Names->args_begin())
                          : nullptr;
  if (const clang::FunctionDecl *Callee = Given ? pointee(Given->getAPValueResult()) : nullptr)
    for (const auto [Own, Other] : zip(reverse(Parameters), reverse(Callee->parameters())))
      Own.name = Other->getNameAsString();
}

void addKernel(Unit &U, const clang::FunctionDecl &Function, const std::string &Name) {
  if (!U.Options.Kernels.empty() &&
      none_of(U.Options.Kernels, [&](StringRef Wanted) { return isCalled(Name, Wanted); }))
    return;
  if (U.Errors && U.Errors->reveal(Function)) {
    U.Kernels.push_back({Name, &Function});
    return U.error(Function.getLocation(),
                   "kernel '" + Name + "' has errors; to compile others only, name them with -k");
  }
  for (const KernelSource &Earlier : U.Kernels)
    if (Earlier.Name == Name) {
      U.error(Function.getLocation(), "there is already a kernel named '" + Name +
                                          "'; kernels are launched by name, so rename one of them");
      return U.note(Earlier.Definition->getLocation(), "the other kernel is here");
    }
  checkSignature(U, Function, Name);
  abi::Kernel Info;
  Info.name = Name;
  if (!U.Options.UnitId.empty())
    Info.symbol = symbolOf(Function, U.Options.UnitId);
  Info.workgroup = workgroupOf(U, Function);
  for (const clang::ParmVarDecl *Parameter : Function.parameters())
    Info.parameters.push_back({Parameter->getNameAsString(), reflectParameter(U, *Parameter), 0});
  borrowNames(Function, Info.parameters);
  U.Kernels.push_back({Name, &Function});
  U.Reflection.kernels.push_back(std::move(Info));
}

void addInstance(Unit &U, const clang::VarDecl &Pointer, StringRef Name, StringRef Otherwise) {
  const clang::APValue *Value = Pointer.evaluateValue();
  const clang::FunctionDecl *Function = Value ? pointee(*Value) : nullptr;
  if (Function && Function->isDefined())
    addKernel(U, *Function, Name.str());
  else
    U.error(Pointer.getInit()->getExprLoc(), Otherwise);
}

void addExport(Unit &U, const clang::VarDecl &Pointer, const clang::AnnotateAttr &Export) {
  const std::string Text =
      Export.args_size() == 1 ? (*Export.args_begin())->tryEvaluateString(U.AST).value_or("") : "";
  const StringRef Name = StringRef(Text).ltrim(": ");
  if (Name.empty())
    U.error(Export.getLocation(), "an exported kernel needs a name, as a string");
  else
    addInstance(U, Pointer, Name, "only a function that the file defines can be exported");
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
  SmallVector<const clang::FunctionDecl *> OfCccl;
  for (const clang::DeclaratorDecl *D : U.Definitions) {
    if (const auto *Variable = dyn_cast<clang::VarDecl>(D)) {
      StringRef Name = Variable->getIdentifier() ? Variable->getName() : "";
      if (Name.consume_front(InstancePrefix))
        addInstance(
            U, *Variable, Name,
            "--instantiate needs a function that the file defines, as in 'name=gemm<128, 8>'");
      else if (const clang::AnnotateAttr *Export = annotation(*D, "vkcc.export"))
        addExport(U, *Variable, *Export);
      else if (annotation(*D, "vkcc.kernel"))
        U.error(D->getLocation(), "VKCC_KERNEL marks a function; call this from one");
      continue;
    }
    const auto &Function = *cast<clang::FunctionDecl>(D);
    // A template becomes a kernel only where it is instantiated on purpose, as by a CUDA launch.
    const clang::TemplateSpecializationKind Kind = Function.getTemplateSpecializationKind();
    if (!Function.doesThisDeclarationHaveABody() ||
        Kind == clang::TSK_ExplicitInstantiationDeclaration ||
        (Kind == clang::TSK_ImplicitInstantiation &&
         (!U.Options.Cuda || isOnlyNamedByOption(U, Function))))
      continue;
    if (annotation(Function, "vkcc.kernel") && !U.Options.InProgram && belongsToCccl(Function))
      OfCccl.push_back(&Function);
    else if (annotation(Function, "vkcc.kernel"))
      addKernel(U, Function, distinctName(U, Function));
    else if (Kind == clang::TSK_Undeclared && annotation(Function, "vkcc.workgroup"))
      U.error(Function.getLocation(), "only a kernel has a workgroup size; add VKCC_KERNEL");
  }
  if (U.Kernels.empty() && !U.Options.Linkable)
    for (const clang::FunctionDecl *Function : OfCccl)
      addKernel(U, *Function, distinctName(U, *Function));
  if (!U.Options.Linkable)
    checkChoice(U);
}

} // namespace vkcc
