#include "Frontend/Host.h"

#include "Frontend/HostMath.h"
#include "Frontend/Unit.h"
#include "Frontend/Variables.h"
#include "Support/Stack.h"

#include "clang/AST/ExprCXX.h"
#include "clang/CodeGen/BackendUtil.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/CrashRecoveryContext.h"

namespace vkcc {
namespace {

/// The optimizer's warnings, such as of a loop that it could not unroll, name no line.
struct OnlyErrors : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    return Info.getSeverity() != DS_Error;
  }
};

bool isKernel(const clang::Decl &D) { return annotation(D, "vkcc.kernel") != nullptr; }

/// As in nvcc, a function that was first declared with no mark is the host's too.
bool isOnlyForDevice(const clang::FunctionDecl &Function) {
  const clang::FunctionDecl &Latest = *Function.getMostRecentDecl();
  return annotation(*Function.getFirstDecl(), "vkcc.device") && !annotation(Latest, "vkcc.host") &&
         !Latest.isConstexpr() && !Latest.isDefaulted();
}

bool isPlaceholder(const clang::VarDecl &Variable) {
  return Variable.hasGlobalStorage() &&
         (isDeviceVariable(Variable) || annotation(Variable, "vkcc.shared"));
}

/// Sees each declaration before the code generator does.
class DeviceCodeRemover : public clang::ASTConsumer {
public:
  /// A class's table lies where the body of its first virtual function is.
  bool shouldSkipFunctionBody(clang::Decl *D) override {
    const clang::FunctionDecl *Function = D->getAsFunction();
    const auto *Method = dyn_cast_or_null<clang::CXXMethodDecl>(Function);
    return Function && (isKernel(*Function) ||
                        (isOnlyForDevice(*Function) && !(Method && Method->isVirtual())));
  }
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override {
    for_each(Group, prepare);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *D) override { prepare(D); }

private:
  static void prepare(clang::Decl *D) {
    if (D->isTemplated())
      return;
    clang::ASTContext &AST = D->getASTContext();
    if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(D)) {
      for_each(cast<clang::DeclContext>(D)->decls(), prepare);
    } else if (auto *Function = dyn_cast<clang::FunctionDecl>(D);
               Function && isKernel(*D) && Function->hasSkippedBody()) {
      // clang makes a stub only for a definition.
      Function->setHasSkippedBody(false);
      Function->setBody(
          clang::CompoundStmt::Create(AST, {}, {}, D->getLocation(), D->getLocation()));
    } else if (auto *Variable = dyn_cast<clang::VarDecl>(D); Variable && isPlaceholder(*Variable)) {
      if (Variable->getInit() && !Variable->hasConstantInitialization())
        Variable->setInit(nullptr);
      Variable->addAttr(clang::NoDestroyAttr::CreateImplicit(AST));
    }
  }
};

class HostAction : public clang::ASTFrontendAction {
public:
  HostAction(LLVMContext &Context, clang::CodeGenerator *&Generator)
      : Context(Context), Generator(Generator) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &Compiler,
                                                        StringRef File) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> Both;
    Both.push_back(std::make_unique<DeviceCodeRemover>());
    Both.emplace_back(clang::CreateLLVMCodeGen(Compiler, File, Context));
    Generator = static_cast<clang::CodeGenerator *>(Both.back().get());
    return std::make_unique<clang::MultiplexConsumer>(std::move(Both));
  }

  LLVMContext &Context;
  clang::CodeGenerator *&Generator;
};

/// Where `S` first names `Callee`.
std::optional<clang::SourceLocation> findMention(const clang::Stmt *S, const clang::Decl &Callee) {
  if (!S || isa<clang::LambdaExpr>(S))
    return std::nullopt;
  if (const auto *Call = dyn_cast<clang::CallExpr>(S);
      Call && declaresSameEntity(Call->getCalleeDecl(), &Callee))
    return Call->getExprLoc();
  for (const clang::Stmt *Child : S->children())
    if (const auto Found = findMention(Child, Callee))
      return Found;
  return std::nullopt;
}

/// Takes from the generated module what belongs to the device.
class HostModule {
public:
  HostModule(const SourceOptions &Options, clang::CodeGenerator &Clang)
      : Options(Options), Clang(Clang), M(*Clang.GetModule()) {}

  std::vector<HostSymbol> finish() {
    if (GlobalVariable *Annotations = M.getNamedGlobal("llvm.global.annotations"))
      Annotations->eraseFromParent();
    for (Function &F : M)
      if (const auto *Source =
              dyn_cast_or_null<clang::FunctionDecl>(Clang.GetDeclForMangledName(F.getName())))
        Functions[&F] = Source;
    for (GlobalVariable &Global : M.globals())
      if (const auto *Source =
              dyn_cast_or_null<clang::VarDecl>(Clang.GetDeclForMangledName(Global.getName())))
        adopt(Global, *Source);
    for (const auto &[F, Source] : Functions)
      if (isKernel(*Source))
        adoptKernel(*F, *Source);
      else if (isOnlyForDevice(*Source) ||
               (Source->getIdentifier() && Source->getName().starts_with("__vkcc_")))
        makeUncallable(*F, *Source);
    return std::move(Symbols);
  }

private:
  void adopt(GlobalVariable &Global, const clang::VarDecl &Source) {
    const bool OfDevice = isDeviceVariable(Source);
    // The host's code may read the value too, so it stays as it is.
    if (isDeviceTable(Source)) {
      Global.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
      Symbols.push_back({&Global, symbolOf(Source, Options.UnitId)});
    }
    if (!isPlaceholder(Source) && !Global.getName().contains("vkcc.grid."))
      return;
    // Without separate compilation, each file has its own.
    if (!Options.Linkable || !OfDevice) {
      if (Global.isDeclaration())
        Global.setInitializer(Constant::getNullValue(Global.getValueType()));
      Global.setComdat(nullptr);
      Global.setLinkage(GlobalValue::InternalLinkage);
    }
    // Equal constants must keep distinct addresses.
    Global.setConstant(false);
    if (OfDevice)
      Symbols.push_back({&Global, symbolOf(Source, Options.UnitId),
                         annotation(*Source.getMostRecentDecl(), "vkcc.managed") != nullptr});
  }

  /// The stub takes the kernel's own name, which is the one that other compilers refer to.
  void adoptKernel(Function &Stub, const clang::FunctionDecl &Source) {
    Stub.setName(symbolOf(Source, ""));
    if (Stub.hasComdat())
      Stub.setComdat(M.getOrInsertComdat(Stub.getName()));
    if (Stub.isDeclarationForLinker())
      return;
    Symbols.push_back({&Stub, symbolOf(Source, Options.UnitId)});
  }

  /// A plain function's call is an error. A template's, or one through a pointer, may never run.
  void refuseCalls(Function &F, const clang::FunctionDecl &Callee) {
    SetVector<const clang::FunctionDecl *> Callers;
    for (User *By : F.users())
      if (auto *Call = dyn_cast<CallBase>(By))
        if (const clang::FunctionDecl *Caller = Functions.lookup(Call->getFunction());
            Caller && !Caller->isTemplateInstantiation() &&
            !annotation(*Caller->getMostRecentDecl(), "vkcc.device"))
          Callers.insert(Caller);
    clang::DiagnosticsEngine &Engine = Callee.getASTContext().getDiagnostics();
    for (const clang::FunctionDecl *Caller : Callers)
      if (const auto Where = findMention(Caller->getBody(), Callee);
          Where && !Engine.getSourceManager().isInSystemHeader(*Where))
        Engine.Report(*Where,
                      Engine.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                             "host code cannot call %0, which is a __device__ "
                                             "function; mark it __host__ __device__"))
            << &Callee;
  }

  void makeUncallable(Function &F, const clang::FunctionDecl &Source) {
    refuseCalls(F, Source);
    const GlobalValue::LinkageTypes Linkage =
        F.isDeclarationForLinker() ? GlobalValue::InternalLinkage : F.getLinkage();
    F.deleteBody();
    F.setLinkage(Linkage);
    F.setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
    IRBuilder<> B(BasicBlock::Create(M.getContext(), "", &F));
    B.CreateCall(
        M.getOrInsertFunction(
            "dprintf",
            FunctionType::get(B.getInt32Ty(), {B.getInt32Ty(), B.getPtrTy()}, /*isVarArg=*/true)),
        {B.getInt32(2),
         B.CreateGlobalString("vkcc: error: host code called '%s', which only a kernel can call\n"),
         B.CreateGlobalString(Source.getQualifiedNameAsString())});
    B.CreateCall(M.getOrInsertFunction("exit", B.getVoidTy(), B.getInt32Ty()), B.getInt32(1));
    B.CreateUnreachable();
  }

  const SourceOptions &Options;
  clang::CodeGenerator &Clang;
  Module &M;
  MapVector<Function *, const clang::FunctionDecl *> Functions;
  std::vector<HostSymbol> Symbols;
};

} // namespace

HostSide::HostSide(SourceOptions Given) : Options(std::move(Given)) {
  Messages.enable_colors(true); // clang's options say whether it uses them.
  Clang.Messages = &Messages;
  Parser = llvm::thread(std::optional(StackSize), [this] {
    Crashed = !CrashRecoveryContext().RunSafely([&] {
      Parsed = Clang.run(Options, Side::Host, std::make_unique<HostAction>(Context, Generator));
    });
  });
}

HostSide::~HostSide() {
  if (Parser.joinable())
    Parser.join();
}

std::optional<std::string> HostSide::finish(Dependencies &Included, HostHook Hook) {
  Parser.join();
  if (Crashed)
    report_fatal_error("the compiler crashed in host code");
  const auto Print = scope_exit([&] { errs() << Text; });
  if (!Parsed || Clang.failed())
    return std::nullopt;
  Included.add(*Clang.Included);
  const std::vector<HostSymbol> Symbols = HostModule(Options, *Generator).finish();
  if (Clang.failed() || !Hook(*Generator->GetModule(), Symbols))
    return std::nullopt;

  clang::CompilerInstance &Compiler = *Clang.Compiler;
  SmallString<0> Object;
  Context.setDiagnosticHandler(std::make_unique<OnlyErrors>());
  Compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(addHostMathFolding);
  clang::emitBackendOutput(Compiler, Compiler.getCodeGenOpts(),
                           Compiler.getTarget().getDataLayoutString(), Generator->GetModule(),
                           clang::Backend_EmitObj, Compiler.getVirtualFileSystemPtr(),
                           std::make_unique<raw_svector_ostream>(Object));
  if (Clang.failed() || Context.getDiagHandlerPtr()->HasErrors)
    return std::nullopt;
  return Object.str().str();
}

} // namespace vkcc
