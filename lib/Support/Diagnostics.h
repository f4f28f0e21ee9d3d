// Diagnostics of the passes, placed by debug locations and printed in clang's style.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

struct SourcePosition {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  bool operator==(const SourcePosition &) const = default;
};

enum class Severity : uint8_t { Note, Remark, Warning, Error };

/// Why a kernel was refused, where another mode would take it.
enum class Cause : uint8_t { Other, Float64Width, Int64Width };

/// The warnings that have a -W option.
enum class Warning : uint8_t { NarrowWrap, DoubleLiteral, DroppedKernel };

struct Diagnostic {
  Severity Level = Severity::Error;
  SourcePosition Where;
  std::string Message;
  std::string Kernel;
  Cause Why = Cause::Other;
  std::vector<std::pair<SourcePosition, std::string>> Notes;
  std::optional<Warning> Group = std::nullopt;
};

/// The source position of `I`, in the innermost function that is not in a system header.
SourcePosition userPosition(const Instruction &I);
/// The calls that lead from the kernel to that position, the innermost first, each with the name of
/// its caller.
std::vector<std::pair<SourcePosition, std::string>> callsTo(const Instruction &I);

bool isInSystemHeader(const Instruction &I);
/// Records that the functions in `File` belong to a system header or to vkcc.
void markSystemFile(Module &M, DIFile *File);

/// Collects diagnostics, so that the driver can drop those of an attempt that it abandons.
class Diagnostics {
public:
  void error(const Instruction &At, const Twine &Message, Cause Why = Cause::Other) {
    report(Severity::Error, At, Message, Why);
  }
  /// Adds the chain of calls that leads from the kernel to `At`.
  void report(Severity Level, const Instruction &At, const Twine &Message, Cause Why = Cause::Other,
              std::optional<Warning> Group = std::nullopt);
  void warn(Warning Group, const Instruction &At, const Twine &Message) {
    report(Severity::Warning, At, Message, Cause::Other, Group);
  }
  void error(const Function &At, const Twine &Message, Cause Why = Cause::Other);
  void add(Diagnostic D);

  bool failed() const { return !FailedKernels.empty(); }
  const std::vector<Diagnostic> &all() const { return Reported; }
  void print(raw_ostream &OS) const;

private:
  /// A kernel's further versions fail as it does.
  bool repeatsFailure(const Function &F) const;

  std::vector<Diagnostic> Reported;
  StringSet<> Seen;
  StringSet<> FailedKernels;
};

} // namespace vkcc
