#include "Frontend/HostErrors.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

namespace vkcc {
namespace {

using clang::SourceLocation;

bool isOnDevice(const clang::Decl &D) {
  return annotation(D, "vkcc.kernel") || annotation(D, "vkcc.device") ||
         annotation(D, "vkcc.constant") || annotation(D, "vkcc.shared");
}

const clang::Decl &withoutTemplate(const clang::Decl &D) {
  const auto *Template = dyn_cast<clang::TemplateDecl>(&D);
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): declarations are never temporaries.
  return Template && Template->getTemplatedDecl() ? *Template->getTemplatedDecl() : D;
}

clang::SourceRange extentOf(const clang::Decl &D) {
  return D.getASTContext().getSourceManager().getExpansionRange(D.getSourceRange()).getAsRange();
}

/// Within one file, locations are in the order of the text.
bool holds(clang::SourceRange Extent, SourceLocation Place) {
  return Extent.isValid() && Extent.fullyContains(Place);
}

void listDeclarations(const clang::DeclContext &Scope, function_ref<void(clang::Decl &)> Add) {
  for (clang::Decl *D : Scope.decls())
    if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(D))
      listDeclarations(*cast<clang::DeclContext>(D), Add);
    else
      Add(*D);
}

bool anyStatement(const clang::Stmt *S, function_ref<bool(const clang::Stmt &)> Wanted) {
  return S && (Wanted(*S) || any_of(S->children(), [&](const clang::Stmt *Child) {
                 return anyStatement(Child, Wanted);
               }));
}

/// clang does not complain again of what uses a faulty declaration.
bool isGuessed(const clang::Stmt &S) {
  if (const auto *Locals = dyn_cast<clang::DeclStmt>(&S))
    return any_of(Locals->decls(), [](const clang::Decl *D) { return D->isInvalidDecl(); });
  return isa<clang::Expr>(S) && cast<clang::Expr>(S).containsErrors();
}

} // namespace

HostErrors::HostErrors(clang::CompilerInstance &Compiler)
    : Compiler(Compiler), Printer(Stream, Compiler.getDiagnosticOpts()) {
  Stream.enable_colors(Compiler.getDiagnosticOpts().ShowColors);
}

void HostErrors::BeginSourceFile(const clang::LangOptions &Language,
                                 const clang::Preprocessor *Preprocessor) {
  Printer.BeginSourceFile(Language, Preprocessor);
}

void HostErrors::watchTokens() {
  Compiler.getPreprocessor().setTokenWatcher([this](const clang::Token &Next) {
    // The literals that `__DATE__` and its kin give have no data.
    const bool IsMark = Next.is(clang::tok::string_literal) && Next.getLiteralData() &&
                        StringRef(Next.getLiteralData(), Next.getLength()) == "\"vkcc.kernel\"";
    if (!IsMark && Next.isNot(clang::tok::identifier))
      return;
    const clang::SourceManager &Files = Compiler.getSourceManager();
    if (const SourceLocation Place = Files.getExpansionLoc(Next.getLocation()); IsMark)
      KernelMarks.push_back(Place);
    else
      Mentions[Next.getIdentifierInfo()].push_back(Place);
  });
}

void HostErrors::HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                                  const clang::Diagnostic &Info) {
  Printer.HandleDiagnostic(Level, Info);
  const std::string Text = std::exchange(Rendered, "");
  if (Settled || !Compiler.hasSema() || Info.getLocation().isInvalid()) {
    errs() << Text;
    if (!Settled && Level >= clang::DiagnosticsEngine::Error)
      Unconditional.insert((Faults.emplace_back(), Faults.size() - 1));
    return;
  }
  if (Level == clang::DiagnosticsEngine::Note && !Faults.empty()) {
    Faults.back().Text += Text;
    return;
  }

  const size_t Index = Faults.size();
  Fault &New = Faults.emplace_back();
  New.Text = Text;
  New.IsError = Level >= clang::DiagnosticsEngine::Error;
  const clang::Sema &Sema = Compiler.getSema();
  for (const clang::DeclContext *Scope = Sema.CurContext; Scope; Scope = Scope->getLexicalParent())
    if (const auto *Function = dyn_cast<clang::FunctionDecl>(Scope))
      New.Within.push_back(Function);
  const clang::SourceManager &Files = Compiler.getSourceManager();
  New.Places.push_back(Files.getExpansionLoc(Info.getLocation()));
  for (const clang::Sema::CodeSynthesisContext &Frame : Sema.CodeSynthesisContexts)
    New.Places.push_back(Files.getExpansionLoc(Frame.PointOfInstantiation));
  const bool OfPreprocessor =
      Info.getID() >= clang::diag::DIAG_START_LEX && Info.getID() < clang::diag::DIAG_START_PARSE;
  if (!New.IsError) {
    // The preprocessor runs ahead of the parser, which may still be in the function before.
    if (OfPreprocessor || Info.getID() >= clang::diag::DIAG_UPPER_LIMIT)
      New.Within.clear();
    return;
  }
  for (const clang::FunctionDecl *Function : New.Within)
    InBody[Function->getCanonicalDecl()].insert(Index);
  // A constant may already have been computed by the function.
  const bool Evaluated = !New.Within.empty() && New.Within.back()->isConstexprSpecified();
  const bool OfOption = Files.getPresumedLoc(Info.getLocation()).getFilename() == InstanceFile;
  if (Evaluated || OfPreprocessor || OfOption || Level == clang::DiagnosticsEngine::Fatal)
    Unconditional.insert(Index);
}

void HostErrors::spoil(const clang::Decl &D, size_t Cause) {
  const clang::Decl &Inner = withoutTemplate(D);
  const auto *Variable = dyn_cast<clang::VarDecl>(&Inner);
  const auto *Function = dyn_cast<clang::FunctionDecl>(&Inner);
  if (!isOnDevice(Inner) && ((Function && !Function->isConstexprSpecified()) ||
                             (Variable && !Variable->getType().isConstant(D.getASTContext()))))
    return;
  if (const auto *Enumeration = dyn_cast<clang::EnumDecl>(&D))
    for (const clang::Decl *Member : Enumeration->enumerators())
      spoil(*Member, Cause);
  if (const auto *Named = dyn_cast<clang::NamedDecl>(&D))
    for (const SourceLocation Place : std::exchange(Mentions[Named->getIdentifier()], {}))
      SpoiledMentions.emplace_back(Place, Cause);
}

void HostErrors::spoilNames() {
  for (const auto &[Index, Each] : enumerate(Faults))
    if (Each.IsError && Each.Within.empty())
      for (const auto &[D, Extent] : Declarations)
        if (any_of(Each.Places, [&](SourceLocation Place) { return holds(Extent, Place); }))
          spoil(*D, Index);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t Next = 0; Next != SpoiledMentions.size(); ++Next)
    for (const auto [Place, Cause] = SpoiledMentions[Next]; const auto &[D, Extent] : Declarations)
      if (holds(Extent, Place))
        if (const clang::FunctionDecl *Function = D->getAsFunction();
            !Function || Function->isConstexprSpecified() || Function->isInvalidDecl())
          spoil(*D, Cause);
}

HostErrors::Causes HostErrors::allErrors() const {
  Causes All;
  for (const auto &[Index, Each] : enumerate(Faults))
    if (Each.IsError)
      All.insert(Index);
  return All;
}

HostErrors::Causes HostErrors::causesOf(const clang::FunctionDecl &Function) const {
  const clang::FunctionDecl *Written = Function.getTemplateInstantiationPattern();
  if (!Written)
    Written = Function.getDefinition() ? Function.getDefinition() : &Function;
  Causes Found = InBody.lookup(Function.getCanonicalDecl());
  Found.set_union(InBody.lookup(Written->getCanonicalDecl()));
  const clang::SourceRange Extent = extentOf(*Written);
  for (const auto &[Index, Each] : enumerate(Faults))
    if (Each.IsError && Each.Within.empty() && !Each.Places.empty() &&
        holds(Extent, Each.Places.front()))
      Found.insert(Index);
  for (const auto &[Place, Cause] : SpoiledMentions)
    if (holds(Extent, Place))
      Found.insert(Cause);
  if (Found.empty() && (Function.isInvalidDecl() || anyStatement(Function.getBody(), isGuessed)))
    return allErrors();
  return Found;
}

/// The errors for which a `__global__` has not become a kernel.
HostErrors::Causes HostErrors::lostKernels() const {
  Causes Found;
  for (const SourceLocation Mark : KernelMarks) {
    const auto Around = find_if(Declarations, [&](auto &Each) { return holds(Each.second, Mark); });
    if (Around != Declarations.end()) {
      const clang::FunctionDecl *Function = Around->first->getAsFunction();
      if (Function && (Function->isInvalidDecl() || !annotation(*Function, "vkcc.kernel")))
        Found.set_union(causesOf(*Function));
      continue;
    }
    const clang::SourceManager &Files = Compiler.getSourceManager();
    for (const auto &[Index, Each] : enumerate(Faults))
      if (Each.IsError && !Each.Places.empty() &&
          Files.isWrittenInSameFile(Mark, Each.Places.front())) {
        const auto [First, Last] = std::minmax(Mark, Each.Places.front());
        if (none_of(Declarations, [&](auto &Other) {
              return holds({First, Last}, Other.second.getBegin()) || holds(Other.second, First);
            }))
          Found.insert(Index);
      }
  }
  return Found;
}

bool HostErrors::mayMatter() const {
  return any_of(Faults, [](const Fault &Each) {
    return Each.IsError && !Each.Places.empty() &&
           (Each.Within.empty() || any_of(Each.Within, [](const clang::FunctionDecl *Function) {
              return isOnDevice(*Function) || Function->isConstexprSpecified();
            }));
  });
}

bool HostErrors::settle(const Unit &U) {
  Settled = true;
  for (const Fault &Each : Faults)
    if (!Each.IsError && (Each.Within.empty() || isOnDevice(*Each.Within.back())))
      errs() << Each.Text;
  if (!U.failed())
    return true;
  Compiler.getDiagnostics().Reset(/*soft=*/true);
  listDeclarations(*U.AST.getTranslationUnitDecl(),
                   [&](clang::Decl &D) { Declarations.emplace_back(&D, extentOf(D)); });
  spoilNames();
  if (U.Options.Kernels.empty())
    Unconditional.set_union(lostKernels());
  return !print(Unconditional);
}

bool HostErrors::print(const Causes &Which) {
  constexpr size_t MaxErrors = 20;
  for (const size_t Index : ArrayRef(Which.getArrayRef()).take_front(MaxErrors))
    if (!std::exchange(Faults[Index].Printed, true))
      errs() << Faults[Index].Text;
  return !Which.empty();
}

bool HostErrors::reveal(const clang::FunctionDecl &Function) {
  return !Declarations.empty() && print(causesOf(Function));
}

bool HostErrors::reveal(const Module &M) {
  Causes Found;
  for (const Function &F : M)
    Found.set_union(ByLabel.lookup(F.getName()));
  return print(Found);
}

void HostErrors::revealAll() { print(allErrors()); }

void HostErrors::removeBroken(Unit &U) {
  if (Declarations.empty())
    return;
  for (clang::Decl *D : U.Used)
    if (auto *Function = dyn_cast<clang::FunctionDecl>(D))
      if (Causes Found = causesOf(*Function); !Found.empty()) {
        const std::string Label = "vkcc.broken." + utostr(ByLabel.size());
        ByLabel[Label] = std::move(Found);
        setLabel(*Function, Label);
        for (clang::FunctionDecl *Each : Function->redecls())
          Each->setBody(nullptr);
      }
  U.Definitions.remove_if([&](const clang::DeclaratorDecl *D) {
    const bool IsKernel = any_of(U.Kernels, [&](auto &Kernel) { return Kernel.Definition == D; });
    return !IsKernel && (D->isInvalidDecl() || (isa<clang::FunctionDecl>(D) && !D->isUsed()));
  });
}

} // namespace vkcc
