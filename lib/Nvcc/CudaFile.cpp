#include "Nvcc/CudaFile.h"

#include "Driver/Link.h"
#include "Driver/OutputFiles.h"
#include "Nvcc/Embed.h"
#include "Nvcc/HostTools.h"
#include "Support/Timing.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

namespace vkcc::nvcc {
namespace {

/// The host's options that change what the source means, or which warnings it gets.
constexpr StringLiteral SharedPrefixes[] = {"-D",
                                            "-U",
                                            "-I",
                                            "-i",
                                            "-std=",
                                            "-m",
                                            "-W",
                                            "-w",
                                            "-pthread",
                                            "-pedantic",
                                            "--sysroot",
                                            "-fsigned-char",
                                            "-funsigned-char",
                                            "-fshort-",
                                            "-fpack-struct",
                                            "-fno-rtti",
                                            "-fno-exceptions",
                                            "-fwrapv",
                                            "-fms-extensions",
                                            "-ftemplate-",
                                            "-fconstexpr-",
                                            "-fdiagnostics-",
                                            "-fno-diagnostics-",
                                            "-fno-operator-names"};

bool takesNextWord(StringRef Option) {
  return is_contained(
      {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "--sysroot"},
      Option);
}

struct SideOptions {
  Words Device, Host;
};

/// The options of the host's compiler, as clang gets them on each side.
SideOptions splitHostOptions(const Job &J) {
  SideOptions Sides;
  for (ArrayRef<std::string> Rest = J.Host; !Rest.empty();) {
    const ArrayRef<std::string> Option = Rest.take_front(takesNextWord(Rest.front()) ? 2 : 1);
    Rest = Rest.drop_front(Option.size());
    const StringRef Name = Option.front();
    // clang's warnings are not gcc's, so they must not stop a build that gcc lets through.
    if (Name.starts_with("-Werror") || Name == "-pedantic-errors")
      continue;
    append_range(Sides.Host, Option);
    if (any_of(SharedPrefixes, [&](StringRef Prefix) { return Name.starts_with(Prefix); }))
      append_range(Sides.Device, Option);
    if (Name == "-fopenmp")
      append_range(Sides.Device, std::array{"-D_OPENMP=201511", "-fopenmp-simd"});
  }
  // gcc's library has the functions of that version.
  if (is_contained(Sides.Host, "-fopenmp"))
    Sides.Host.emplace_back("-fopenmp-version=45");
  Sides.Device.emplace_back("-Wno-unknown-pragmas");
  return Sides;
}

/// Differs between any two compilations whose objects can be linked together.
uint64_t unitId(const std::string &File, const std::string &Output, const Words &Options) {
  const auto Text = MemoryBuffer::getFile(File);
  SmallString<128> Place(Output);
  std::ignore = sys::fs::make_absolute(Place);
  return xxh3_64bits(
      ((Text ? (*Text)->getBuffer() : "") + File + Place + join(Options, " ")).str());
}

std::optional<std::string> compileObject(const Job &J, const Request &R, Source &File, uint64_t Id,
                                         const Words &HostOptions) {
  File.startHost(HostOptions);
  const Translation *Input =
      timed(R.Passes, "parse", [&] { return File.parse(); }) ? File.translate(R.Passes) : nullptr;
  if (!Input)
    return std::nullopt;
  const auto Variants = J.Relocatable ? std::vector<CompiledModule>() : compileImage(R, *Input);
  if (!Variants)
    return std::nullopt;
  return timed(R.Passes, "host", [&] {
    return File.finishHost([&](Module &M, ArrayRef<HostSymbol> Symbols) {
      Constant *Image = J.Relocatable ? embedUnit(M, Id, J.Architecture,
                                                  packUnit(*Input, R.Input.UnitId, R.Passes))
                                      : defineImage(M, *Variants, J.Architecture);
      return registerSymbols(M, Image, Symbols);
    });
  });
}

} // namespace

std::optional<Request> deviceRequest(const Job &J, const std::string &File) {
  const std::string Architecture = "-arch=sm_" + utostr(J.Architecture);
  // A kernel that some device cannot run says so when it is launched there.
  SmallVector<const char *> Arguments{"vkcc", "-x", "cuda", "-Wno-dropped-kernel",
                                      Architecture.c_str()};
  for (const std::string &Option : J.Device)
    Arguments.push_back(Option.c_str());
  Arguments.append({"--", File.c_str()});
  std::variant<Request, int> Parsed = parseCommandLine(Arguments, /*InProgram=*/true);
  auto *R = std::get_if<Request>(&Parsed);
  if (!R)
    return std::nullopt;
  if (R->Kind != Output::Spirv) {
    complain("--vkcc-emit has no meaning for a program; run vkcc on the file");
    return std::nullopt;
  }
  R->Input = R->optionsFor(0);
  return std::move(*R);
}

bool compileCudaFile(const Job &J, const Input &Given, const std::string &Output,
                     const Words &DependencyOptions, const std::string &DependencyFile) {
  const std::string &File = Given.Path;
  if (J.Verbose)
    errs() << "#$ vkcc -arch compute_" << J.Architecture << ' ' << commandText({File, "-o", Output})
           << '\n';
  if (J.DryRun)
    return true;
  std::optional<Request> R = deviceRequest(J, File);
  std::optional<Words> Common = R ? hostInstallation(J) : std::nullopt;
  if (!Common)
    return false;
  // CUDA's headers need C++14.
  Common->push_back("-std=gnu++" + (J.Standard.empty()
                                        ? "17"
                                        : std::max<std::string>(J.Standard.substr(3), "14")));
  R->Input.SingleSource = Given.Is == Language::SingleSource;
  Common->push_back(R->Input.SingleSource
                        ? "-U__CUDA_ARCH__"
                        : "-D__CUDA_ARCH_LIST__=" + utostr(J.Architecture * 10UL));
  append_range(*Common, J.Preprocessor);
  SideOptions Sides = splitHostOptions(J);
  Sides.Host.insert(Sides.Host.begin(), Common->begin(), Common->end());
  append_range(Sides.Host, DependencyOptions);
  Words &Device = R->Input.ClangArguments;
  append_range(Device, concat<const std::string>(*Common, Sides.Device, DependencyOptions));

  // Only units meet each other, so other objects need not depend on where they are made.
  const uint64_t Id = J.Relocatable ? unitId(File, Output, Device) : 0;
  R->Input.Linkable = J.Relocatable;
  R->Input.UnitId = utohexstr(Id);
  Source Parsed(R->Input);
  std::optional<std::string> Contents = J.Wanted > Goal::Dependencies
                                            ? compileObject(J, *R, Parsed, Id, Sides.Host)
                                            : Parsed.preprocess();
  TimerGroup::printAll(errs());
  TimerGroup::clearAll();
  if (!Contents || (J.Wanted == Goal::Dependencies && !Parsed.scanHost(Sides.Host)))
    return false;
  std::vector<OutputFile> Outputs;
  if (!DependencyFile.empty())
    Outputs.push_back({DependencyFile, Parsed.dependencies()});
  if (J.Wanted != Goal::Dependencies)
    Outputs.push_back({Output, std::move(*Contents)});
  if (Error Failure = writeFiles(Outputs))
    return complain(toString(std::move(Failure)));
  return true;
}

} // namespace vkcc::nvcc
