#include "Frontend/CudaSyntax.h"
#include "Frontend/HostErrors.h"
#include "IR/Marks.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

#include <fmt/core.h>

namespace vkcc {
namespace {

// -O2 only chooses what clang generates: type-based aliasing, and bodies for extern templates.
constexpr StringLiteral FixedArguments =
    "-x c++ -std=c++20 -fsyntax-only -O2 -gline-tables-only -gcolumn-info "
    "-fdebug-compilation-dir=. -fconvergent-functions -fignore-exceptions -fno-threadsafe-statics "
    "-fno-math-errno -ffp-contract=on -fno-builtin-printf -fno-stack-protector -fno-pic -fno-pie "
    "-fno-discard-value-names -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-ident "
    "-fomit-frame-pointer -Xclang -disable-lifetime-markers -D__VKCC__ -U_FORTIFY_SOURCE "
    // Libraries must not choose their code for the host's vector instructions.
    "-U__MMX__ -U__SSE__ -U__SSE2__ -U__SSE_MATH__ -U__SSE2_MATH__ -U__ARM_NEON "
    // Directories would make the module depend on where the tree lies.
    "-Wno-builtin-macro-redefined -U__FILE__ -D__FILE__=__FILE_NAME__";

// nvcc fuses across statements, ignores types when it judges aliasing, and allows what -Wno names.
// Its casts to integers clamp. An error in host code must neither end the parse nor be mended by a
// guess.
constexpr StringLiteral CudaArguments =
    "-ffp-contract=fast -fno-strict-aliasing -fdeclspec -U__CUDA__ -U__CLANG_RDC__ "
    "-fno-strict-float-cast-overflow -Wno-c++11-narrowing "
    "-Wno-register -Wno-reserved-user-defined-literal -Wno-writable-strings -Wno-invalid-constexpr "
    "-Wno-missing-template-arg-list-after-template-kw -Wno-deprecated -Wno-vla-cxx-extension "
    "-Wno-non-pod-varargs -Wno-dynamic-exception-spec -ferror-limit=0 -fno-spell-checking "
    "-include cuda_runtime.h";

class Dependencies : public clang::DependencyFileGenerator {
public:
  using DependencyFileGenerator::DependencyFileGenerator;
  void finishedMainFile(clang::DiagnosticsEngine &) override {}
  void print(raw_ostream &OS) { outputDependencyFile(OS); }
};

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

std::unique_ptr<clang::CompilerInvocation> createInvocation(const SourceOptions &Options) {
  BumpPtrAllocator Memory;
  StringSaver Strings(Memory);
  SmallVector<const char *> Arguments{VKCC_CLANG_PATH, "-resource-dir", VKCC_CLANG_RESOURCE_DIR};
  for (const StringRef Argument : split(FixedArguments, ' '))
    Arguments.push_back(Strings.save(Argument).begin());
  if (Options.Cuda)
    for (const StringRef Argument : split(CudaArguments, ' '))
      Arguments.push_back(Strings.save(Argument).begin());
  if (Options.FloatLimits)
    for (const auto &[Name, Value] : NarrowedLimits)
      Arguments.append(
          {"-U", Name, "-D", Strings.save(fmt::format("{}={:a}", Name, Value)).begin()});
  for (const std::string &Argument : Options.ClangArguments)
    // CUDA builds often name an older standard, but the prelude needs C++20.
    if (!Options.Cuda || !Regex("^-std=(c|gnu)\\+\\+[019]").match(Argument))
      Arguments.push_back(Argument.c_str());
  // -isystem would move /usr/include before the C++ library, whose #include_next needs it after.
  if (!sys::fs::equivalent(Options.HeaderDirectory, "/usr/include"))
    Arguments.append({"-isystem", Options.HeaderDirectory.c_str()});
  Arguments.append({"--", Options.File.c_str()});

  clang::DiagnosticOptions Printing;
  clang::TextDiagnosticPrinter Printer(errs(), Printing);
  Printer.setPrefix("vkcc");
  clang::CreateInvocationOptions How;
  How.Diags = clang::CompilerInstance::createDiagnostics(*vfs::getRealFileSystem(), Printing,
                                                         &Printer, /*ShouldOwnClient=*/false);
  auto Invocation = clang::createInvocation(Arguments, How);
  return How.Diags->hasErrorOccurred() ? nullptr : std::move(Invocation);
}

/// Each instantiation becomes a constant that points to the function, after the file's last line.
void appendInstantiations(const SourceOptions &Options, vfs::FileSystem &Files,
                          clang::PreprocessorOptions &Preprocessor) {
  const auto File = Files.getBufferForFile(Options.File);
  if (!File) // clang says why.
    return;
  std::string Text = ((*File)->getBuffer() + "\n\n#line 1 \"" + InstanceFile + "\"\n").str();
  for (const auto &[Name, Expression] : Options.Instantiations)
    Text += fmt::format("[[maybe_unused]] constexpr auto {}{} = &{};\n", InstancePrefix.data(),
                        Name, Expression);
  Preprocessor.addRemappedFile(Options.File,
                               MemoryBuffer::getMemBufferCopy(Text, Options.File).release());
}

} // namespace

struct Source::State {
  SourceOptions Options;
  LLVMContext Context;
  std::unique_ptr<clang::CompilerInstance> Compiler;
  std::unique_ptr<clang::FrontendAction> Action;
  std::shared_ptr<Dependencies> Included;
  HostErrors *Errors = nullptr;
  std::optional<Unit> Parsed;
  std::optional<Translation> Plain;
  std::optional<Translation> Marked;
  /// The same file, parsed with the other limits of `double`.
  std::unique_ptr<Source> Twin;

  /// Leaves the source file open, which keeps the syntax tree alive. Errors in the file do not
  /// count as failure.
  bool run(std::unique_ptr<clang::FrontendAction> What) {
    std::shared_ptr<clang::CompilerInvocation> Invocation = createInvocation(Options);
    if (!Invocation)
      return false;
    Invocation->getCodeGenOpts().CXXCtorDtorAliases = false;
    if (const StringRef Directory = sys::path::parent_path(Options.File); !Directory.empty())
      Invocation->getLangOpts().MacroPrefixMap.emplace((Directory + "/").str(), "");
    // Only for the parser, which then takes `__noinline__` and attributes on lambdas.
    Invocation->getLangOpts().CUDA = Options.Cuda;
    Invocation->getLangOpts().CUDAHostDeviceConstexpr = false;
    const auto Files = Options.Cuda ? filesWithoutLaunches() : vfs::getRealFileSystem();
    if (!Options.Instantiations.empty())
      appendInstantiations(Options, *Files, Invocation->getPreprocessorOpts());
    Included = std::make_shared<Dependencies>(Invocation->getDependencyOutputOpts());
    Invocation->getDependencyOutputOpts().OutputFile.clear();

    Compiler = std::make_unique<clang::CompilerInstance>(Invocation);
    Compiler->createVirtualFileSystem(Files);
    if (Options.Cuda)
      Errors = new HostErrors(*Compiler); // The compiler owns it.
    Compiler->createDiagnostics(Errors);
    Compiler->addDependencyCollector(Included);
    if (!Compiler->createTarget() ||
        !What->BeginSourceFile(*Compiler, Compiler->getFrontendOpts().Inputs.front()))
      return false;
    Action = std::move(What);
    if (Options.Cuda) {
      searchFirst(Compiler->getPreprocessor(), Options.HeaderDirectory + "/vkcc/cuda");
      skipMissingHeaders(Compiler->getPreprocessor());
      Errors->watchTokens();
    }
    if (Error Failure = Action->Execute())
      Compiler->getDiagnostics().Report(clang::diag::err_fe_error_backend)
          << toString(std::move(Failure));
    Compiler->getLangOpts().CUDA = false;
    return true;
  }
};

Source::Source(const SourceOptions &Options) : Self(std::make_unique<State>()) {
  Self->Options = Options;
}

Source::~Source() {
  if (Self->Action)
    Self->Action->EndSourceFile();
}

std::optional<std::string> Source::preprocess() {
  std::string Text;
  if (!Self->run(std::make_unique<PreprocessAction>(Text)) ||
      Self->Compiler->getDiagnostics().hasErrorOccurred())
    return std::nullopt;
  return Text;
}

bool Source::parse() {
  if (!Self->run(std::make_unique<ParseAction>(Self->Options, Self->Parsed)))
    return false;
  if (Self->Errors && Self->Errors->mayMatter()) {
    SourceOptions Fuller = Self->Options;
    Fuller.ClangArguments.emplace_back("-D__VKCC_FULL_PRELUDE__");
    Self->Action->EndSourceFile();
    Self = std::make_unique<State>();
    Self->Options = std::move(Fuller);
    if (!Self->run(std::make_unique<ParseAction>(Self->Options, Self->Parsed)))
      return false;
  }
  Unit &U = *Self->Parsed;
  U.Errors = Self->Errors;
  if (U.Errors ? !U.Errors->settle(U) : U.failed())
    return false;
  findKernels(U);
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
    Wanted = generate(*Self->Parsed, *Self->Compiler, Self->Context, Marked);
  if (Wanted && Self->Errors && Self->Errors->reveal(*Wanted->M))
    return nullptr;
  return Wanted ? &*Wanted : nullptr;
}

std::string Source::dependencies() const {
  std::string Rule;
  raw_string_ostream OS(Rule);
  Self->Included->print(OS);
  return Rule;
}

} // namespace vkcc
