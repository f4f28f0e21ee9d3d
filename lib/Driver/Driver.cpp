#include "Driver/Driver.h"

#include "Driver/Compile.h"
#include "Driver/HeaderWriter.h"
#include "Driver/Link.h"
#include "Driver/OutputFiles.h"
#include "SPIRV/Emit.h"
#include "Support/Timing.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <deque>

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

std::optional<Compilation> compileTogether(Request R, std::deque<Source> &Files,
                                           Diagnostics &Diags) {
  std::vector<PackedUnit> Units;
  for (const auto [Index, File] : enumerate(Files)) {
    const SourceOptions Own = R.optionsFor(Index);
    Options Passes = R.Passes;
    Passes.Cuda = Own.Cuda;
    const Translation *Input = File.translate(Passes);
    if (!Input)
      return std::nullopt;
    Units.push_back({packUnit(*Input, Own.UnitId, Passes), Own.File});
  }
  LLVMContext Context;
  const std::optional<Translation> Linked = linkUnits(Units, Context, R.Passes, Diags);
  if (!Linked)
    return std::nullopt;
  const std::vector<abi::Kernel> &Kernels = Linked->Reflection.kernels;
  const auto Refuse = [&](const std::string &Why) {
    Diags.add({Severity::Error, {}, Why, "", Cause::Other, {}});
  };
  for (const std::string &Wanted : R.Input.Kernels)
    if (none_of(Kernels, [&](const abi::Kernel &Each) { return isCalled(Each.name, Wanted); }))
      Refuse("these files have no kernel '" + Wanted + "'; for a template, use --instantiate");
  if (Kernels.empty() && !Diags.failed())
    Refuse("these files define no kernel; mark a function with VKCC_KERNEL or __global__");
  if (Diags.failed())
    return std::nullopt;
  return compile(R, [&](const Options &) { return &*Linked; }, Diags);
}

/// The contents of the main output, or nothing after printing an error.
std::optional<std::string> produce(const Request &R, std::deque<Source> &Files) {
  std::string Text;
  for (Source &File : Files) {
    if (R.Kind != Output::Preprocessed) {
      if (!timed(R.Passes, "parse", [&] { return File.parse(); }))
        return std::nullopt;
    } else if (const std::optional<std::string> Part = File.preprocess()) {
      Text += *Part;
    } else {
      return std::nullopt;
    }
  }
  if (R.Kind == Output::Preprocessed || R.Kind == Output::Nothing)
    return Text;
  Diagnostics Diags;
  const std::optional<Compilation> Built =
      Files.size() > 1
          ? compileTogether(R, Files, Diags)
          : compile(R, [&](const Options &Opts) { return Files.front().translate(Opts); }, Diags);
  Diags.print(errs());
  return Built ? std::optional(render(R, *Built)) : std::nullopt;
}

Error checkFiles(const Request &R, const std::string &Input) {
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
  std::deque<Source> Files;
  for (const auto [Index, Name] : enumerate(R.Files)) {
    if (Error Unusable = checkFiles(R, Name))
      return exitStatus(std::move(Unusable));
    Files.emplace_back(R.optionsFor(Index));
  }
  std::optional<std::string> Contents = produce(R, Files);
  TimerGroup::printAll(errs());
  TimerGroup::clearAll();
  if (!Contents)
    return 1;
  std::vector<OutputFile> Outputs;
  if (!R.DependencyFile.empty())
    Outputs.push_back(
        {R.DependencyFile,
         join(map_range(Files, [](const Source &File) { return File.dependencies(); }), "")});
  if (R.Kind != Output::Nothing)
    Outputs.push_back({R.OutputFile, std::move(*Contents)});
  return exitStatus(writeFiles(Outputs));
}

} // namespace vkcc
