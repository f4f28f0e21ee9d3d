#include "Frontend/ClangRun.h"
#include "Frontend/Host.h"
#include "Frontend/HostErrors.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTMutationListener.h"

namespace vkcc {
namespace {

class DefinitionCollector : public clang::ASTConsumer, clang::ASTMutationListener {
public:
  explicit DefinitionCollector(Unit &U) : U(U) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override {
    for (clang::Decl *D : Group)
      add(D);
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl *D) override { add(D); }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *D) override { add(D); }
  clang::ASTMutationListener *GetASTMutationListener() override { return this; }

private:
  void DeclarationMarkedUsed(const clang::Decl *D) override {
    if (const auto *Variable = dyn_cast<clang::VarDecl>(D);
        Variable ? Variable->hasGlobalStorage() : isa<clang::FunctionDecl>(D))
      U.Used.insert(const_cast<clang::Decl *>(D));
  }

  void add(clang::Decl *D) {
    if (D->isTemplated() || D->isInvalidDecl())
      return;
    if (isa<clang::FunctionDecl, clang::VarDecl>(D))
      U.Definitions.insert(cast<clang::DeclaratorDecl>(D));
    else if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::CXXRecordDecl>(D))
      for (clang::Decl *Member : cast<clang::DeclContext>(D)->decls())
        add(Member);
  }

  Unit &U;
};

class ParseAction : public clang::ASTFrontendAction {
public:
  ParseAction(const SourceOptions &Options, std::optional<Unit> &Parsed)
      : Options(Options), Parsed(Parsed) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &Compiler,
                                                        StringRef) override {
    Parsed.emplace(Compiler.getASTContext(), Options);
    return std::make_unique<DefinitionCollector>(*Parsed);
  }

  const SourceOptions &Options;
  std::optional<Unit> &Parsed;
};

class PreprocessAction : public clang::PreprocessorFrontendAction {
public:
  explicit PreprocessAction(std::string &Text) : Text(Text) {}

private:
  void ExecuteAction() override {
    clang::PreprocessorOutputOptions Options;
    Options.ShowCPP = 1;
    raw_string_ostream OS(Text);
    clang::DoPrintPreprocessedInput(getCompilerInstance().getPreprocessor(), &OS, Options);
  }

  std::string &Text;
};

SourceOptions withArguments(SourceOptions Options, ArrayRef<std::string> Arguments) {
  Options.ClangArguments = Arguments;
  return Options;
}

uint32_t maxThreadsOf(const clang::FunctionDecl &Kernel) {
  const clang::AnnotateAttr *Bounds = annotation(*Kernel.getMostRecentDecl(), "vkcc.launch_bounds");
  clang::Expr::EvalResult Threads;
  if (!Bounds || Bounds->args_size() == 0 ||
      !(*Bounds->args_begin())->EvaluateAsInt(Threads, Kernel.getASTContext()))
    return 0;
  return Threads.Val.getInt().getLimitedValue(INT32_MAX);
}

} // namespace

struct Source::State {
  SourceOptions Options;
  LLVMContext Context;
  ClangRun Clang;
  std::optional<HostSide> Host;
  std::optional<Unit> Parsed;
  std::optional<Translation> Plain;
  std::optional<Translation> Marked;
  /// The same file, parsed with the other limits of `double`.
  std::unique_ptr<Source> Twin;

  bool parse() {
    return Clang.run(Options, Side::Device, std::make_unique<ParseAction>(Options, Parsed));
  }
};

Source::Source(const SourceOptions &Options) : Self(std::make_unique<State>()) {
  Self->Options = Options;
}

Source::~Source() = default;

std::optional<std::string> Source::preprocess() {
  std::string Text;
  if (!Self->Clang.run(Self->Options, Side::Device, std::make_unique<PreprocessAction>(Text)) ||
      Self->Clang.failed())
    return std::nullopt;
  return Text;
}

bool Source::scanHost(ArrayRef<std::string> Arguments) {
  std::string Text;
  ClangRun Clang;
  Clang.Included = Self->Clang.Included;
  return Clang.run(withArguments(Self->Options, Arguments), Side::Host,
                   std::make_unique<PreprocessAction>(Text)) &&
         !Clang.failed();
}

void Source::startHost(ArrayRef<std::string> Arguments) {
  Self->Host.emplace(withArguments(Self->Options, Arguments));
}

std::optional<std::string> Source::finishHost(HostHook Hook) {
  // The bounds may depend on `__CUDA_ARCH__`, so they are those that the device's side saw.
  StringMap<uint32_t> Bounds;
  for (const KernelSource &Kernel : Self->Parsed->Kernels)
    Bounds[symbolOf(*Kernel.Definition, Self->Options.UnitId)] = maxThreadsOf(*Kernel.Definition);
  return Self->Host->finish(*Self->Clang.Included, [&](Module &M, ArrayRef<HostSymbol> Given) {
    std::vector<HostSymbol> Symbols = Given;
    for (HostSymbol &Each : Symbols)
      Each.MaxThreads = Bounds.lookup(Each.Symbol);
    return Hook(M, Symbols);
  });
}

bool Source::parse() {
  if (!Self->parse())
    return false;
  if (Self->Clang.Errors && Self->Clang.Errors->mayMatter()) {
    SourceOptions Fuller = Self->Options;
    Fuller.ClangArguments.emplace_back("-D__VKCC_FULL_PRELUDE__");
    Self = std::make_unique<State>();
    Self->Options = std::move(Fuller);
    if (!Self->parse())
      return false;
  }
  Unit &U = *Self->Parsed;
  U.Errors = Self->Clang.Errors;
  if (U.Errors ? !U.Errors->settle(U) : U.failed())
    return false;
  findKernels(U);
  if (Self->Options.Linkable)
    findExports(U);
  if (U.Errors)
    U.Errors->removeBroken(U);
  labelDeclarations(U);
  return !U.failed();
}

const Translation *Source::translate(const Options &Opts) {
  const bool FloatLimits = Opts.Mode.float64 == abi::Policy::narrow;
  if (FloatLimits == Self->Options.FloatLimits)
    return translate(Opts.narrows());
  if (!Self->Twin) {
    SourceOptions Other = Self->Options;
    Other.FloatLimits = FloatLimits;
    Other.ClangArguments.emplace_back("-w"); // The first parse gave the warnings.
    auto Twin = std::make_unique<Source>(Other);
    if (!Twin->parse())
      return nullptr;
    Self->Twin = std::move(Twin);
  }
  return Self->Twin->translate(Opts.narrows());
}

const Translation *Source::translate(bool Marked) {
  std::optional<Translation> &Wanted = Marked ? Self->Marked : Self->Plain;
  if (!Wanted && (!Marked || translate(false)))
    Wanted = generate(*Self->Parsed, *Self->Clang.Compiler, Self->Context, Marked);
  if (Wanted && Self->Clang.Errors && Self->Clang.Errors->reveal(*Wanted->M))
    return nullptr;
  return Wanted ? &*Wanted : nullptr;
}

std::string Source::dependencies() const {
  std::string Rule;
  raw_string_ostream OS(Rule);
  Self->Clang.Included->print(OS);
  return Rule;
}

} // namespace vkcc
