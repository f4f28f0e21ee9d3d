// One run of clang over a file: its arguments, and what makes it read CUDA.
#pragma once

#include "Frontend/Source.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/Utils.h"

namespace vkcc {

class HostErrors;

/// Collects the headers that one or more runs read.
class Dependencies : public clang::DependencyFileGenerator {
public:
  using DependencyFileGenerator::DependencyFileGenerator;
  void finishedMainFile(clang::DiagnosticsEngine &) override {}
  void print(raw_ostream &OS) { outputDependencyFile(OS); }
  void add(const Dependencies &Other) {
    for (const std::string &File : Other.getDependencies())
      addDependency(File);
  }
};

enum class Side : uint8_t { Device, Host };

struct ClangRun {
  ~ClangRun();

  /// Leaves the source file open, which keeps the syntax tree alive. Errors in the file do not
  /// count as failure.
  bool run(const SourceOptions &Options, Side Which, std::unique_ptr<clang::FrontendAction> What);
  bool failed() const { return Compiler->getDiagnostics().hasErrorOccurred(); }

  /// Where the diagnostics go, if not to standard error.
  raw_ostream *Messages = nullptr;
  /// Made by `run`, unless it is set.
  std::shared_ptr<Dependencies> Included;
  std::unique_ptr<clang::CompilerInstance> Compiler;
  std::unique_ptr<clang::FrontendAction> Action;
  /// Null unless errors in host code are ignored.
  HostErrors *Errors = nullptr;
};

} // namespace vkcc
