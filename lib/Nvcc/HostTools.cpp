#include "Nvcc/HostTools.h"

#include "Driver/CommandLine.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

namespace vkcc::nvcc {
namespace {

int execute(const Words &Command, ArrayRef<std::optional<StringRef>> Redirects = {}) {
  const ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  std::string Why = Program ? "" : "it is not on the PATH";
  const int Status =
      Program
          ? sys::ExecuteAndWait(*Program, SmallVector<StringRef>(Command.begin(), Command.end()),
                                std::nullopt, Redirects, 0, 0, &Why)
          : -1;
  if (Status < 0)
    complain("'" + Command.front() + "' failed: " + Why);
  return Status < 0 ? 1 : Status;
}

/// Nothing if the answer is empty, or if the compiler does not know the question.
std::optional<std::string> askHostCompiler(const Job &J, const std::string &Question) {
  SmallString<128> Answer;
  if (const std::error_code Failure = sys::fs::createTemporaryFile("vkcc", "txt", Answer)) {
    complain("cannot make a temporary file: " + Failure.message());
    return std::nullopt;
  }
  const FileRemover Remover(Answer);
  execute({J.HostCompiler, Question}, {std::nullopt, Answer.str(), ""});
  const auto Text = MemoryBuffer::getFile(Answer);
  const StringRef Line = Text ? (*Text)->getBuffer().trim() : "";
  return Line.empty() ? std::nullopt : std::optional(Line.str());
}

void append(Words &To, std::initializer_list<std::string> More) { append_range(To, More); }

} // namespace

bool complain(const Twine &Message) {
  const StringRef Name = program_invocation_short_name;
  WithColor::error(errs(), Name == "vkcc-c++" ? Name : "vkcc-nvcc") << Message << '\n';
  return false;
}

std::string commandText(ArrayRef<std::string> Command) {
  std::string Text;
  raw_string_ostream OS(Text);
  interleave(
      Command, OS,
      [&](StringRef Word) {
        sys::printArg(OS, Word, /*Quote=*/Word.empty() || !all_of(Word, [](char C) {
                                  return isAlnum(C) || StringRef("+,-./:=_").contains(C);
                                }));
      },
      " ");
  return Text;
}

int run(const Job &J, const Words &Command) {
  if (J.Verbose)
    errs() << "#$ " << commandText(Command) << '\n';
  return J.DryRun ? 0 : execute(Command);
}

Words runtimeDirectories() { return {"-L" + cudaRoot() + "/lib64"}; }

bool runHostCompiler(const Job &J, const Input &Source, const std::string &Output,
                     const Words &DependencyOptions) {
  Words Command{J.HostCompiler, J.Wanted <= Goal::Dependencies ? "-E" : "-c", "-x",
                Source.Is == Language::C ? "c" : "c++"};
  append(Command, {"-D__NVCC__", "-D__CUDACC_VER_MAJOR__=12", "-D__CUDACC_VER_MINOR__=4",
                   "-D__CUDACC_VER_BUILD__=0"});
  if (Source.Is == Language::Cxx && !J.Standard.empty())
    Command.push_back("-std=" + J.Standard);
  append(Command, {"-isystem", cudaRoot() + "/include"});
  append_range(Command, concat<const std::string>(J.Preprocessor, J.Host, DependencyOptions));
  append(Command, {Source.Path, "-o", Output});
  return run(J, Command) == 0;
}

bool linkProgram(const Job &J, const Words &Objects, const std::string &Output) {
  Words Command{J.HostCompiler};
  // Ours comes first, since builds name the libraries of NVIDIA's toolkit.
  append_range(Command, runtimeDirectories());
  for (const std::string &Directory : J.LibraryDirectories)
    Command.push_back("-L" + Directory);
  for (const std::string &Option : J.Linker)
    append(Command, {"-Xlinker", Option});
  Command.emplace_back("-Wl,--start-group");
  append_range(Command, concat<const std::string>(Objects, J.Host));
  for (const std::string &Library : J.Libraries)
    Command.push_back("-l" + Library);
  Command.emplace_back("-lcudadevrt");
  if (J.Cudart == Runtime::Static)
    Command.emplace_back("-lcudart_static");
  else if (J.Cudart == Runtime::Shared)
    append(Command, {"-lcudart", "-Xlinker", "-rpath", "-Xlinker", cudaRoot() + "/lib64"});
  append(Command, {"-lrt", "-lpthread", "-ldl", "-Wl,--end-group", "-o", Output});
  return run(J, Command) == 0;
}

bool makeLibrary(const Job &J, const Words &Objects, const std::string &Output) {
  Words Command{J.Archiver, "qcs"};
  append_range(Command, J.ArchiveOptions);
  Command.push_back(Output);
  append_range(Command, Objects);
  if (const std::error_code Failure = J.DryRun ? std::error_code() : sys::fs::remove(Output))
    return complain("cannot replace '" + Output + "': " + Failure.message());
  return run(J, Command) == 0;
}

std::optional<Words> hostInstallation(const Job &J) {
  const std::optional<std::string> Library = askHostCompiler(J, "-print-libgcc-file-name");
  if (!Library) {
    complain("'" + J.HostCompiler + "' does not tell where its libraries are");
    return std::nullopt;
  }
  const std::string Root = askHostCompiler(J, "-print-sysroot").value_or("/");
  const std::string Directory = sys::path::parent_path(*Library).str();
  // conda-forge's clang would otherwise take the C library of its own environment.
  return Words{"--gcc-install-dir=" + Directory, "-idirafter", Directory + "/include",
               "--no-default-config", "--sysroot=" + Root};
}

} // namespace vkcc::nvcc
