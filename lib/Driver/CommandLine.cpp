#include "Driver/CommandLine.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <CLI/CLI.hpp>

namespace vkcc {
namespace {

constexpr const char *ClangOptionsHelp = R"(As in clang:
  -o FILE  -I DIR  -isystem DIR  -iquote DIR  -include FILE  -D NAME[=VALUE]  -U NAME
  -std=STANDARD  -O0..3  -g  -W...  -Werror  -w  -E  -fsyntax-only  @FILE
  -MD  -MMD  -MF FILE  -MT TARGET  -MQ TARGET  -MP
  -ffast-math  -ffp-contract=on|off|fast  -fno-strict-aliasing  -fwrapv
As in nvcc:
  -arch=sm_NN  -ftz=true|false  -use_fast_math
vkcc's own:
  -fno-narrow-checks  -Wnarrow-wrap  -Wdropped-kernel  -Wdouble-literal (off by default)  -Rnarrow)";

/// These take a value, joined or as the next argument.
constexpr std::array<StringLiteral, 12> ValueOptions = {
    "-isystem", "-iquote", "-idirafter", "-include", "-I", "-D",
    "-U",       "-MF",     "-MT",        "-MQ",      "-o", "-x"};

/// These only matter to clang. One that ends in `=` takes a joined value.
constexpr std::array<StringLiteral, 21> ForwardedOptions = {"-std=",
                                                            "-MP",
                                                            "-pedantic",
                                                            "-pedantic-errors",
                                                            "-ffp-contract=",
                                                            "-fstrict-aliasing",
                                                            "-fno-strict-aliasing",
                                                            "-fwrapv",
                                                            "-fno-wrapv",
                                                            "-fno-exceptions",
                                                            "-fno-rtti",
                                                            "-fsigned-char",
                                                            "-funsigned-char",
                                                            "-ferror-limit=",
                                                            "-fbracket-depth=",
                                                            "-fconstexpr-depth=",
                                                            "-fconstexpr-steps=",
                                                            "-ftemplate-depth=",
                                                            "-ftemplate-backtrace-limit=",
                                                            "-fcolor-diagnostics",
                                                            "-fno-color-diagnostics"};

bool isCuda(const Request &R, StringRef File) {
  const std::string Extension = sys::path::extension(File).lower();
  return R.Language.empty() ? Extension == ".cu" || Extension == ".cuh" : R.Language == "cuda";
}

/// Reads the options with one dash, whose syntax is clang's. CLI11 reads the others.
class ClangOptionReader {
public:
  explicit ClangOptionReader(Request &R) : R(R) {}

  /// Returns the arguments that are left.
  std::vector<std::string> read(ArrayRef<const char *> Arguments) {
    std::vector<std::string> Rest;
    while (!Arguments.empty()) {
      const StringRef Argument = Arguments.consume_front();
      const auto *Name =
          find_if(ValueOptions, [&](StringRef N) { return Argument.starts_with(N); });
      if (Argument == "-arch" && !Arguments.empty()) {
        readArchitecture(Arguments.consume_front());
      } else if (Argument == "--") {
        Rest.push_back(Argument.str());
        append_range(Rest, std::exchange(Arguments, {}));
      } else if (!Argument.starts_with("-") || Argument.starts_with("--") || Argument == "-h" ||
                 Argument == "-k") {
        Rest.push_back(Argument.str());
      } else if (Name == ValueOptions.end()) {
        readFlag(Argument);
      } else if (Argument != *Name) {
        readValue(*Name, Argument.substr(Name->size()));
      } else if (!Arguments.empty()) {
        readValue(*Name, Arguments.consume_front());
      } else {
        throw CLI::ValidationError(Argument.str() + " needs a value");
      }
    }
    return Rest;
  }

  /// Settles the names of the outputs, once the input and the kind of output are known.
  void finish() {
    R.Input.File = R.Files.front();
    R.Passes.FlushDenormals =
        FlushDenormals.value_or(R.Passes.FastMath || R.Passes.ApproximateMath);
    R.Passes.Cuda = any_of(R.Files, [&](StringRef File) { return isCuda(R, File); });
    R.Kind = StopEarly.value_or(R.Kind);
    const std::string Stem = sys::path::stem(R.Input.File).str();
    if (R.OutputFile.empty())
      R.OutputFile = R.Kind == Output::Spirv    ? Stem + ".spv"
                     : R.Kind == Output::Header ? Stem + ".vkcc.hpp"
                                                : "-";
    if (!WantsDependencies) {
      if (!R.DependencyFile.empty() || HasTarget)
        throw CLI::ValidationError("-MF, -MT and -MQ need -MD");
      return;
    }
    SmallString<128> Target(R.OutputFile == "-" ? Stem + ".spv" : R.OutputFile);
    if (!HasTarget)
      forward({"-MQ", Target});
    sys::path::replace_extension(Target, "d");
    if (R.DependencyFile.empty())
      R.DependencyFile = Target.str();
  }

private:
  void forward(std::initializer_list<StringRef> Arguments) {
    for (const StringRef Argument : Arguments)
      R.Input.ClangArguments.push_back(Argument.str());
  }

  void readValue(StringRef Name, StringRef Value) {
    if (Name == "-o") {
      R.OutputFile = Value;
    } else if (Name == "-MF") {
      R.DependencyFile = Value;
    } else if (Name == "-x") {
      if (Value != "c++" && Value != "cuda")
        throw CLI::ValidationError("unknown language '" + Value.str() + "'; use -x c++ or -x cuda");
      R.Language = Value;
    } else {
      HasTarget |= Name == "-MT" || Name == "-MQ";
      forward({Name, Value});
    }
  }

  /// A letter after the number asks for more of NVIDIA's instructions, and changes nothing here.
  void readArchitecture(StringRef Name) {
    StringRef Rest = Name;
    if (!(Rest.consume_front("sm_") || Rest.consume_front("compute_")) ||
        Rest.consumeInteger(10, R.Architecture) || R.Architecture < 10 || R.Architecture > 999 ||
        !is_contained({"", "a", "f"}, Rest))
      throw CLI::ValidationError("unknown architecture '" + Name.str() +
                                 "'; name one such as -arch=sm_80");
  }

  void readFlag(StringRef Flag) {
    if (Flag.consume_front("-arch=")) {
      readArchitecture(Flag);
    } else if (Flag == "-ftz=true" || Flag == "-ftz=false") {
      FlushDenormals = Flag == "-ftz=true";
    } else if (Flag == "-fnarrow-checks" || Flag == "-fno-narrow-checks") {
      R.Passes.NarrowChecks = Flag == "-fnarrow-checks";
    } else if (Flag.size() == 3 && Flag.starts_with("-O") && Flag[2] >= '0' && Flag[2] <= '3') {
      R.Passes.OptLevel = Flag[2] - '0';
    } else if (Flag == "-g" || Flag == "-g0") {
      R.Passes.DebugLines = Flag == "-g";
    } else if (Flag == "-E" || Flag == "-fsyntax-only") {
      StopEarly = Flag == "-E" ? Output::Preprocessed : Output::Nothing;
    } else if (Flag == "-ftime-report") {
      R.Passes.TimeReport = true;
    } else if (Flag == "-Rnarrow") {
      R.Passes.RemarkNarrowing = true;
    } else if (Flag == "-MD" || Flag == "-MMD") {
      WantsDependencies = true;
      forward({Flag});
    } else if (Flag == "-ffast-math" || Flag == "-fno-fast-math") {
      R.Passes.FastMath = Flag == "-ffast-math";
      forward({Flag, "-fno-math-errno"});
    } else if (Flag == "-use_fast_math") {
      R.Passes.ApproximateMath = true;
      forward({"-fapprox-func"});
    } else if (Flag == "-w" || (Flag.starts_with("-W") && !Flag.contains(','))) {
      if (!R.Warnings.read(Flag))
        forward({Flag});
    } else if (any_of(ForwardedOptions, [&](StringRef Known) {
                 return Known.ends_with("=") ? Flag.starts_with(Known) : Flag == Known;
               })) {
      forward({Flag});
    } else if (Flag != "-c") {
      throw CLI::ValidationError("unknown option '" + Flag.str() + "'; see vkcc --help");
    }
  }

  Request &R;
  std::optional<Output> StopEarly;
  std::optional<bool> FlushDenormals;
  bool WantsDependencies = false;
  bool HasTarget = false;
};

/// Adds an option whose values are `Names`, in the order of the enumerators of `Enum`.
template <class Enum, class Store>
CLI::Option *addChoice(CLI::App &App, const char *Option, const std::vector<std::string> &Names,
                       const char *Help, Store Set) {
  return App.add_option(Option, CLI::callback_t(), Help)
      ->type_name("")
      ->check(CLI::IsMember(Names))
      ->each([=](const std::string &Name) { Set(Enum(find(Names, Name) - Names.begin())); })
      ->take_all();
}

template <class Enum>
void addMode(CLI::App &App, const char *Option, std::optional<Enum> &Value,
             const std::vector<std::string> &Names, const char *Help) {
  addChoice<Enum>(App, Option, Names, Help, [&Value](Enum Chosen) { Value = Chosen; });
}

void addModeOptions(CLI::App &App, ModeFlags &Flags) {
  addMode(App, "--float64", Flags.Float64, {"native", "narrow", "emulate"}, "What double becomes");
  addChoice<bool>(App, "--without-float64", {"emulate", "narrow"},
                  "What double becomes for a device that lacks it", [&Flags](bool Narrow) {
                    Flags.WithoutFloat64 = Narrow ? abi::Policy::narrow : abi::Policy::emulate;
                  });
  addMode(App, "--int64", Flags.Int64, {"native", "narrow", "emulate"},
          "What 64-bit integers become");
  addMode(App, "--float-atomics", Flags.FloatAtomics, {"native", "loop"},
          "The device's float atomic add, or a compare-and-swap loop");
  addMode(App, "--fma", Flags.Fma, {"probe", "native", "soft"}, "Whose fused multiply-add to use");
  addMode(App, "--rounding", Flags.Rounding, {"probe", "native", "soft"},
          "Whose double trunc and roundeven to use");
  addMode(App, "--pointers", Flags.Pointers, {"address", "descriptor"}, "How buffers are reached");
  addMode(App, "--small-storage", Flags.SmallStorage, {"native", "words"},
          "How 8- and 16-bit values in buffers are accessed");
}

Instantiation readInstantiation(StringRef Text) {
  const auto [Untrimmed, Expression] = Text.split('=');
  const StringRef Name = Untrimmed.trim();
  if (Name.empty() || isDigit(Name.front()) || Expression.trim().empty() ||
      !all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }))
    throw CLI::ValidationError("expected a name and a function, as in 'gemm128=gemm<128, 8>'");
  return {Name.str(), Expression.str()};
}

void addOptions(CLI::App &App, Request &R, std::vector<Profile> &Profiles, ModeFlags &Flags) {
  App.set_version_flag("--version", "vkcc " VKCC_VERSION " (LLVM " LLVM_VERSION_STRING ")");
  App.footer(ClangOptionsHelp);
  App.add_flag_callback(
         "--print-cuda-root", [] { throw CLI::CallForVersion(cudaRoot(), 0); },
         "Print the folder that CMake takes for a CUDA toolkit")
      ->trigger_on_parse();
  App.add_option("FILE", R.Files, "The C++ or CUDA files that define the kernels")->required();
  addChoice<Output>(App, "--emit", {"spv", "asm", "llvm", "json", "header"},
                    "SPIR-V, its text, the final IR, the reflection, or a C++ header",
                    [&R](Output Kind) { R.Kind = Kind; });
  addChoice<Profile>(App, "--profile", {ProfileNames.begin(), ProfileNames.end()},
                     "A preset of the next options; a header takes several",
                     [&Profiles](Profile Named) { Profiles.push_back(Named); })
      ->delimiter(',');
  addModeOptions(App, Flags);
  App.add_option("--instantiate", CLI::callback_t(), "Make a kernel from a template")
      ->type_name("NAME=FUNCTION")
      ->each([&R](const std::string &Text) {
        R.Input.Instantiations.push_back(readInstantiation(Text));
      })
      ->take_all();
  App.add_option("-k,--kernel", R.Input.Kernels, "Compile only the kernels of this name")
      ->type_name("NAME")
      ->allow_extra_args(false);
  addChoice<size_t>(
      App, "--check", {"bounds", "race", "uninitialized", "overflow", "divide", "all"},
      "Add run-time checks",
      [&Passes = R.Passes](size_t Chosen) {
        const std::array Checks{&Passes.CheckBounds, &Passes.CheckRaces, &Passes.CheckUninitialized,
                                &Passes.NarrowChecks, &Passes.CheckDivide};
        for (const auto [Index, Check] : enumerate(Checks))
          *Check |= Chosen == Index || Chosen == Checks.size();
      })
      ->delimiter(',');
  App.add_option("--max-recursion", R.Passes.MaxRecursion, "The depth of the call stack")
      ->check(CLI::Range(1, 65536))
      ->capture_default_str()
      ->take_last();
  App.add_flag("--resource-usage", R.ResourceUsage, "Print what each kernel needs of a device");
  App.add_flag("--print-after-all", R.Passes.PrintAfterAll, "Print the IR after each step");
  App.add_flag("--verify-each", R.Passes.VerifyEach, "Check the IR after each step")
      ->envname("VKCC_VERIFY_EACH");
}

} // namespace

std::string installPrefix() {
  const std::string Executable = sys::fs::getMainExecutable(nullptr, nullptr);
  return sys::path::parent_path(sys::path::parent_path(Executable)).str();
}

std::string cudaRoot() { return installPrefix() + "/lib/vkcc/cuda"; }

SourceOptions Request::optionsFor(size_t Index) const {
  SourceOptions Own = Input;
  Own.File = Files[Index];
  Own.Cuda = isCuda(*this, Own.File);
  if (Own.Cuda && Architecture != 0)
    append_range(Own.ClangArguments,
                 std::array<std::string, 2>{"-D", "__CUDA_ARCH__=" + utostr(Architecture * 10UL)});
  if (Files.size() > 1) {
    Own.Linkable = true;
    Own.UnitId = utostr(Index);
    if (Index != 0)
      Own.Instantiations.clear();
  }
  return Own;
}

std::variant<Request, int> parseCommandLine(ArrayRef<const char *> Arguments, bool InProgram) {
  Request R;
  R.Input.InProgram = InProgram;
  std::vector<Profile> Profiles;
  ModeFlags Flags;
  CLI::App App("Compiles C++ kernels to SPIR-V for Vulkan.", "vkcc");
  addOptions(App, R, Profiles, Flags);
  try {
    BumpPtrAllocator Memory;
    SmallVector<const char *> Expanded(Arguments.drop_front());
    if (Error Failure =
            cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine).expandResponseFiles(Expanded))
      throw CLI::ValidationError(toString(std::move(Failure)));
    ClangOptionReader Reader(R);
    std::vector<std::string> Rest = Reader.read(Expanded);
    std::reverse(Rest.begin(), Rest.end()); // CLI11 takes them from the back.
    App.parse(Rest);
    Reader.finish();
    if (Profiles.size() > 1 && R.Kind < Output::Header && !InProgram)
      throw CLI::ValidationError("a module has one profile; name one, or use --emit=header");
    if ((InProgram || R.Files.size() > 1) &&
        (Flags.Float64 == abi::Policy::narrow || Flags.Int64 == abi::Policy::narrow ||
         Flags.WithoutFloat64 == abi::Policy::narrow))
      throw CLI::ValidationError(InProgram ? "a whole program cannot be narrowed, since its memory "
                                             "has no types; use emulate for narrow"
                                           : "several files cannot be narrowed together; include "
                                             "them in one, or use emulate for narrow");
  } catch (const CLI::Success &Done) {
    return App.exit(Done);
  } catch (const CLI::Error &Failure) {
    WithColor::error(errs(), "vkcc") << Failure.what() << '\n';
    return 1;
  }
  R.Input.HeaderDirectory = installPrefix() + "/include";
  R.Variants = chooseVariants(Profiles, Flags,
                              InProgram                  ? Reach::Any
                              : R.Kind == Output::Header ? Reach::Each
                                                         : Reach::Capable);
  R.Input.FloatLimits = R.Variants.front().Mode.float64 == abi::Policy::narrow;
  R.Passes.WarnWrap = R.Warnings.enabled(Warning::NarrowWrap);
  R.Passes.WarnDoubleLiteral = R.Warnings.enabled(Warning::DoubleLiteral);
  return R;
}

} // namespace vkcc
