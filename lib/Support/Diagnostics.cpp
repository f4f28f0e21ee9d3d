#include "Support/Diagnostics.h"

#include "Support/Kernels.h"

#include "llvm/Support/Locale.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

#include <fmt/format.h>

namespace vkcc {
namespace {

constexpr StringLiteral SystemFiles = "vkcc.system_files";
constexpr unsigned MaxPrintedErrors = 20;
constexpr unsigned MaxPrintedCalls = 16;

SourcePosition positionOf(const DILocation &Loc) {
  return {Loc.getFilename().str(), Loc.getLine(), Loc.getColumn()};
}

SourcePosition positionOf(const Function &F) {
  const DISubprogram *Program = F.getSubprogram();
  if (!Program)
    return {F.getParent()->getSourceFileName(), 0, 0};
  return {Program->getFilename().str(), Program->getLine(), 1};
}

/// Phis, allocas and merged instructions have no line; a neighbour's is close enough.
const DILocation *locationOf(const Instruction &I) {
  const auto HasLine = [](const Instruction &Near) {
    return Near.getDebugLoc() && Near.getDebugLoc().getLine() != 0;
  };
  if (HasLine(I))
    return I.getDebugLoc();
  for (const User *U : I.users())
    if (HasLine(*cast<Instruction>(U)))
      return cast<Instruction>(U)->getDebugLoc();
  for (const Instruction *Next = &I; Next; Next = Next->getNextNode())
    if (HasLine(*Next))
      return Next->getDebugLoc();
  return nullptr;
}

bool isSystem(const Module &M, const DILocation &Loc) {
  const NamedMDNode *Files = M.getNamedMetadata(SystemFiles);
  return Files && is_contained(Files->operands(), Loc.getFile());
}

const DILocation *userFrame(const Instruction &I) {
  const DILocation *Loc = locationOf(I);
  while (Loc && Loc->getInlinedAt() && isSystem(*I.getModule(), *Loc))
    Loc = Loc->getInlinedAt();
  return Loc;
}

void printSnippet(raw_ostream &OS, const SourcePosition &Where, SourceMgr &Sources) {
  std::string Opened;
  const unsigned Buffer = Sources.AddIncludeFile(Where.File, SMLoc(), Opened);
  const SMLoc Start =
      Buffer != 0 ? Sources.FindLocForLineAndColumn(Buffer, Where.Line, 1) : SMLoc();
  if (!Start.isValid())
    return;
  const StringRef Line =
      StringRef(Start.getPointer()).take_until([](char C) { return C == '\n' || C == '\r'; });
  const auto Printable = [](StringRef Text) {
    Text.consume_front("\xEF\xBB\xBF");
    std::string Result = Text.str();
    replace(Result, '\t', ' ');
    return Result;
  };
  const int Indent =
      sys::locale::columnWidth(Printable(Line.take_front(std::max(Where.Column, 1U) - 1)));
  OS << fmt::format("{:5} | {}\n      | {:{}}^\n", Where.Line, Printable(Line), "",
                    std::max(Indent, 0));
}

void printOne(raw_ostream &OS, Severity Level, const SourcePosition &Where, StringRef Message) {
  std::string Prefix = Where.File.empty() ? "vkcc" : Where.File;
  if (Where.Line != 0)
    Prefix += fmt::format(":{}:{}", Where.Line, std::max(Where.Column, 1U));
  using Printer = raw_ostream &(*)(raw_ostream &, StringRef, bool);
  constexpr std::array<Printer, 4> BySeverity = {WithColor::note, WithColor::remark,
                                                 WithColor::warning, WithColor::error};
  BySeverity[static_cast<size_t>(Level)](OS, Prefix, false) << Message << '\n';
  SourceMgr Sources;
  if (Where.Line != 0)
    printSnippet(OS, Where, Sources);
}

} // namespace

SourcePosition userPosition(const Instruction &I) {
  const DILocation *Loc = userFrame(I);
  return Loc ? positionOf(*Loc) : positionOf(*I.getFunction());
}

std::vector<std::pair<SourcePosition, std::string>> callsTo(const Instruction &I) {
  std::vector<std::pair<SourcePosition, std::string>> Calls;
  for (const DILocation *Frame = userFrame(I); Frame && Frame->getInlinedAt();) {
    Frame = Frame->getInlinedAt();
    const DISubprogram &Caller = *Frame->getScope()->getSubprogram();
    // The outermost frame is the entry point that loads the arguments.
    if (Caller.isThunk())
      break;
    Calls.emplace_back(positionOf(*Frame), Caller.getName());
  }
  if (Calls.size() > MaxPrintedCalls)
    Calls.erase(Calls.begin() + MaxPrintedCalls, Calls.end() - 1);
  return Calls;
}

bool isInSystemHeader(const Instruction &I) {
  const DILocation *Loc = locationOf(I);
  return Loc && isSystem(*I.getModule(), *Loc);
}

void markSystemFile(Module &M, DIFile *File) {
  NamedMDNode *Files = M.getOrInsertNamedMetadata(SystemFiles);
  if (!is_contained(Files->operands(), File))
    Files->addOperand(File);
}

void Diagnostics::report(Severity Level, const Instruction &At, const Twine &Message, Cause Why,
                         std::optional<Warning> Group) {
  if (repeatsFailure(*At.getFunction()))
    return;
  Diagnostic D{Level, userPosition(At), Message.str(), sourceName(*At.getFunction()).str(), Why,
               {}};
  D.Group = Group;
  const DILocation *Frame = Level == Severity::Remark ? nullptr : userFrame(At);
  if (const DILocation *Inner = locationOf(At); Frame && Inner != Frame)
    D.Notes.emplace_back(positionOf(*Inner),
                         "inside '" + Inner->getScope()->getSubprogram()->getName().str() + "'");
  if (Frame)
    for (const auto Calls = callsTo(At); const auto &Call : Calls)
      D.Notes.emplace_back(Call.first, &Call == &Calls.back()
                                           ? "called from kernel '" + D.Kernel + "'"
                                           : "called from '" + Call.second + "'");
  add(std::move(D));
}

void Diagnostics::error(const Function &At, const Twine &Message, Cause Why) {
  if (!repeatsFailure(At))
    add({Severity::Error, positionOf(At), Message.str(), sourceName(At).str(), Why, {}});
}

bool Diagnostics::repeatsFailure(const Function &F) const {
  return sourceName(F) != F.getName() && FailedKernels.contains(sourceName(F));
}

void Diagnostics::add(Diagnostic D) {
  const bool FirstOfKernel = D.Level == Severity::Error && FailedKernels.insert(D.Kernel).second;
  const std::string Key = fmt::format("{}:{}:{}", D.Where.File, D.Where.Line, D.Message);
  if (Seen.insert(Key).second || FirstOfKernel)
    Reported.push_back(std::move(D));
}

void Diagnostics::print(raw_ostream &OS) const {
  unsigned Errors = 0;
  for (const Diagnostic &D : Reported) {
    if (D.Level == Severity::Error && ++Errors > MaxPrintedErrors)
      return printOne(OS, Severity::Note, {}, "further errors are not shown");
    printOne(OS, D.Level, D.Where, D.Message);
    for (const auto &[Where, Message] : D.Notes)
      printOne(OS, Severity::Note, Where, Message);
  }
}

} // namespace vkcc
