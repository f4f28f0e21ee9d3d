#include "Driver/Driver.h"

#include "Driver/Compile.h"
#include "Driver/HeaderWriter.h"
#include "Driver/OutputFiles.h"
#include "SPIRV/Emit.h"
#include "Support/Timing.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

namespace vkcc {
namespace {

std::string render(const Request &R, const Compilation &Built) {
  if (R.Kind == Output::LLVM)
    return Built.FinalIR;
  if (R.Kind == Output::Header)
    return writeHeader(sys::path::stem(R.Input.File), Built.Modules);
  const CompiledModule &Only = Built.Modules.front();
  if (R.Kind == Output::Assembly)
    return disassemble(Only.Words);
  if (R.Kind == Output::Json)
    return abi::to_json_text(Only.Reflection, /*indented=*/true) + "\n";
  return {reinterpret_cast<const char *>(Only.Words.data()), Only.Words.size() * sizeof(uint32_t)};
}

/// The contents of the main output, or nothing after printing an error.
std::optional<std::string> produce(const Request &R, Source &File) {
  if (R.Kind == Output::Preprocessed)
    return File.preprocess();
  if (!timed(R.Passes, "parse", [&] { return File.parse(); }))
    return std::nullopt;
  if (R.Kind == Output::Nothing)
    return "";
  Diagnostics Diags;
  const std::optional<Compilation> Built = compile(R, File, Diags);
  Diags.print(errs());
  return Built ? std::optional(render(R, *Built)) : std::nullopt;
}

Error checkFiles(const Request &R) {
  const std::string &Input = R.Input.File;
  if (const std::error_code Missing = sys::fs::access(Input, sys::fs::AccessMode::Exist))
    return createStringError("cannot read '" + Input + "': " + Missing.message());
  if (sys::fs::is_directory(Input))
    return createStringError("cannot read '" + Input + "': it is a directory");
  if (sys::fs::equivalent(Input, R.OutputFile) || sys::fs::equivalent(Input, R.DependencyFile))
    return createStringError("the output would replace the input '" + Input + "'");
  if (R.OutputFile == R.DependencyFile && R.OutputFile != "-")
    return createStringError("the output and the dependency file are both '" + R.OutputFile + "'");
  return Error::success();
}

int exitStatus(Error Outcome) {
  if (!Outcome)
    return 0;
  WithColor::error(errs(), "vkcc") << toString(std::move(Outcome)) << '\n';
  return 1;
}

} // namespace

int runDriver(ArrayRef<const char *> Arguments) {
  const std::variant<Request, int> Parsed = parseCommandLine(Arguments);
  if (const int *Status = std::get_if<int>(&Parsed))
    return *Status;
  const auto &R = std::get<Request>(Parsed);
  if (Error Unusable = checkFiles(R))
    return exitStatus(std::move(Unusable));

  Source File(R.Input);
  std::optional<std::string> Contents = produce(R, File);
  TimerGroup::printAll(errs());
  TimerGroup::clearAll();
  if (!Contents)
    return 1;
  std::vector<OutputFile> Outputs;
  if (!R.DependencyFile.empty())
    Outputs.push_back({R.DependencyFile, File.dependencies()});
  if (R.Kind != Output::Nothing)
    Outputs.push_back({R.OutputFile, std::move(*Contents)});
  return exitStatus(writeFiles(Outputs));
}

} // namespace vkcc
