// Ignores the errors in a CUDA file that cannot affect its kernels, when only those are compiled.
// A whole program does not use this.
//
// Host code calls libraries that vkcc has never heard of. But clang recovers from an error by
// guessing, so whatever an error has touched must stay out of the kernels:
//
//   - An error in a function's body breaks that function.
//   - An error in the declaration of a type, a constant or something of the device spoils its name.
//     A spoiled name breaks the functions that mention it, and spoils other such declarations.
//
// A broken function loses its body. Its errors are printed if a kernel turns out to call it.
#pragma once

#include "Frontend/MessagePrinter.h"
#include "Frontend/Unit.h"

namespace vkcc {

class HostErrors : public clang::DiagnosticConsumer {
public:
  explicit HostErrors(clang::CompilerInstance &Compiler);

  /// Call before parsing.
  void watchTokens();

  /// Whether there is an error that may be in a kernel's way.
  bool mayMatter() const;

  /// Call after parsing; later diagnostics are printed at once. Returns false after printing errors
  /// that matter whichever kernels are wanted.
  bool settle(const Unit &U);

  /// Prints the errors that break `Function`. Returns whether there are any.
  bool reveal(const clang::FunctionDecl &Function);
  /// The same, for the broken functions that `M` refers to.
  bool reveal(const Module &M);
  void revealAll();

  /// Leaves the code generator only sound definitions.
  void removeBroken(Unit &U);

private:
  /// A warning or an error, with its notes.
  struct Fault {
    std::string Text;
    bool IsError = false;
    bool Printed = false;
    /// The functions around it, innermost first.
    SmallVector<const clang::FunctionDecl *, 1> Within;
    /// Its place, and those of the instantiations that led there.
    SmallVector<clang::SourceLocation, 1> Places;
  };
  using Causes = SmallSetVector<size_t, 2>;

  void BeginSourceFile(const clang::LangOptions &Language,
                       const clang::Preprocessor *Preprocessor) override;
  void EndSourceFile() override { Printer.EndSourceFile(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  void spoil(const clang::Decl &D, size_t Cause);
  void spoilNames();
  Causes causesOf(const clang::FunctionDecl &Function) const;
  Causes allErrors() const;
  Causes lostKernels() const;
  bool print(const Causes &Which);

  clang::CompilerInstance &Compiler;
  std::string Rendered;
  raw_string_ostream Stream{Rendered};
  MessagePrinter Printer;
  bool Settled = false;

  std::vector<Fault> Faults;
  Causes Unconditional;
  DenseMap<const clang::Decl *, Causes> InBody;
  /// The declarations at namespace scope, each with its extent.
  std::vector<std::pair<const clang::Decl *, clang::SourceRange>> Declarations;
  /// Where the files have each identifier that is not spoiled, and each `__global__`.
  DenseMap<const clang::IdentifierInfo *, SmallVector<clang::SourceLocation, 2>> Mentions;
  std::vector<clang::SourceLocation> KernelMarks;
  std::vector<std::pair<clang::SourceLocation, size_t>> SpoiledMentions;
  StringMap<Causes> ByLabel;
};

} // namespace vkcc
