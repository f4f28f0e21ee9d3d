// The host's side of a CUDA program's file. clang makes each kernel a stub that launches it, and
// compiles the rest as C++.
//
// The bodies of kernels and of device functions are skipped. A device variable stays as a
// placeholder, whose address names it in calls of the runtime.
#pragma once

#include "Frontend/ClangRun.h"

#include "llvm/Support/thread.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace vkcc {

class HostSide {
public:
  /// Starts to parse, on a thread of its own. It prints nothing before `finish`, since the device's
  /// side would find most errors too.
  explicit HostSide(SourceOptions Given);
  ~HostSide();

  /// The object file, or nothing after printing an error. Adds its headers to `Included`.
  std::optional<std::string> finish(Dependencies &Included, HostHook Hook);

private:
  const SourceOptions Options;
  std::string Text;
  raw_string_ostream Messages{Text};
  LLVMContext Context;
  ClangRun Clang;
  clang::CodeGenerator *Generator = nullptr;
  bool Parsed = false;
  bool Crashed = false;
  llvm::thread Parser;
};

} // namespace vkcc
