#include "Nvcc/Build.h"

#include "Nvcc/CudaFile.h"
#include "Nvcc/DeviceLink.h"
#include "Nvcc/HostTools.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/TargetSelect.h"

namespace vkcc::nvcc {
namespace {

// Build tools look for the words of the first and the third line.
constexpr StringLiteral VersionText =
    "nvcc: NVIDIA (R) Cuda compiler driver, as vkcc imitates it\n"
    "This is vkcc " VKCC_VERSION ", which compiles for Vulkan. It is not NVIDIA's.\n"
    "Cuda compilation tools, release 12.4, V12.4.0\n";

constexpr StringLiteral HelpText = R"(usage: vkcc-nvcc [OPTION...] FILE...
Builds CUDA programs that run on any Vulkan device. It takes nvcc's options.

  -c  -dc  -dlink  -lib  -shared  -run  -E  -M  -MD  -o FILE  -x cu|c|c++
  -I DIR  -D NAME  -include FILE  -std=c++NN  -O N  -g  -l NAME  -L DIR
  -arch=sm_NN  -gencode ...  -rdc=true  --default-stream per-thread  -cudart static|shared|none
  --use_fast_math  -ftz=BOOL  -fmad=BOOL  -prec-div=BOOL  -prec-sqrt=BOOL  -G  -lineinfo
  -ccbin COMPILER  -Xcompiler OPTIONS  -Xlinker OPTIONS  --options-file FILE  -v  --dryrun

Options that only tune NVIDIA's code are accepted. --vkcc-NAME passes vkcc's own --NAME.
)";

constexpr StringLiteral CxxHelpText = R"(usage: vkcc-c++ [OPTION...] FILE...

Builds C++ programs that run the lambdas of <vkcc/launch.hpp> on any Vulkan device. It takes g++'s
options, and these:

  --check=KIND,...  --resource-usage   as in vkcc
  --vkcc-NAME                          vkcc's own --NAME
  -ccbin COMPILER                      the compiler that links, in place of g++
)";

void printEnvironment() {
  errs() << "#$ TOP=" << cudaRoot() << "\n#$ PATH=" << sys::Process::GetEnv("PATH").value_or("")
         << "\n#$ INCLUDES=" << commandText("-I" + cudaRoot() + "/include")
         << "\n#$ LIBRARIES=" << commandText(runtimeDirectories()) << '\n';
}

class Builder {
public:
  explicit Builder(const Job &J) : J(J) {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    InitializeNativeTargetAsmParser();
  }
  ~Builder() {
    if (J.KeepDirectory.empty() && !Scratch.empty())
      std::ignore = sys::fs::remove_directories(Scratch);
  }

  int run() {
    if (!checkInputs() || !makeScratch() ||
        !all_of(J.Inputs, [&](const Input &Each) { return compile(Each); }))
      return 1;
    if (J.Wanted <= Goal::Objects)
      return 0;
    if (J.Wanted == Goal::Library)
      return makeLibrary(J, Objects, outputName("a.a")) ? 0 : 1;
    if (J.Wanted == Goal::DeviceLink)
      return linkDevice(J, Objects, outputName("a_dlink.o"), /*Always=*/true) ? 0 : 1;

    const std::string Image = scratchName("dlink");
    const std::optional<bool> Linked =
        J.LinksDevice ? linkDevice(J, Objects, Image, /*Always=*/false) : false;
    if (Linked.value_or(false))
      Objects.push_back(Image);
    SmallString<128> Program(outputName("a.out"));
    if (!Linked || !linkProgram(J, Objects, Program.str().str()))
      return 1;
    if (J.Wanted != Goal::Run)
      return 0;
    std::ignore = sys::fs::make_absolute(Program);
    Words Command{Program.str().str()};
    append_range(Command, J.RunArguments);
    return nvcc::run(J, Command);
  }

private:
  bool checkInputs() const {
    if (J.Inputs.empty())
      return complain("there is no input file; see --help");
    const size_t Sources =
        count_if(J.Inputs, [](const Input &Each) { return Each.Is != Language::Binary; });
    if (J.Wanted <= Goal::Objects && Sources > 1 && !(J.Output.empty() && J.DependencyFile.empty()))
      return complain("-o and -MF name one file, so each source needs a command of its own");
    return all_of(J.Inputs, [&](const Input &Each) {
      if (Each.Is == Language::Unknown)
        return complain("the kind of '" + Each.Path +
                        "' is not known; say it with -x cu, -x c or -x c++");
      if (const std::error_code Missing = sys::fs::access(Each.Path, sys::fs::AccessMode::Exist);
          Missing && !J.DryRun)
        return complain("cannot read '" + Each.Path + "': " + Missing.message());
      return !(sys::fs::equivalent(Each.Path, J.Output) ||
               sys::fs::equivalent(Each.Path, J.DependencyFile)) ||
             complain("the output would replace the input '" + Each.Path + "'");
    });
  }

  bool makeScratch() {
    if (J.Wanted <= Goal::Objects)
      return true;
    Scratch = J.KeepDirectory;
    const std::error_code Failure = Scratch.empty()
                                        ? sys::fs::createUniqueDirectory("vkcc-nvcc", Scratch)
                                        : sys::fs::create_directories(Scratch);
    return !Failure || complain("cannot make '" + Scratch + "': " + Failure.message());
  }

  std::string scratchName(StringRef Stem) const {
    return (Scratch + "/" + Stem + "." + Twine(Objects.size()) + ".o").str();
  }

  std::string outputName(const std::string &Otherwise) const {
    return !J.Output.empty()           ? J.Output
           : J.OutputDirectory.empty() ? Otherwise
                                       : J.OutputDirectory + "/" + Otherwise;
  }

  bool compile(const Input &Source) {
    if (Source.Is == Language::Binary) {
      Objects.push_back(Source.Path);
      return true;
    }
    const std::string Stem = sys::path::stem(Source.Path).str();
    const std::string Printed = J.Output.empty() ? "-" : J.Output;
    const std::string Output = J.Wanted <= Goal::Dependencies ? Printed
                               : J.Wanted == Goal::Objects    ? outputName(Stem + ".o")
                                                              : scratchName(Stem);
    Objects.push_back(Output);

    Words Options;
    SmallString<128> Rules(J.DependencyFlag.empty() ? "" : J.DependencyFile);
    if (!J.DependencyFlag.empty()) {
      const std::string Target =
          J.Wanted > Goal::Dependencies
              ? outputName(Stem + ".o")
              : (J.OutputDirectory.empty() ? "" : J.OutputDirectory + "/") + Stem + ".o";
      if (Rules.empty() && J.Wanted == Goal::Dependencies)
        Rules = Printed;
      else if (Rules.empty())
        sys::path::replace_extension(Rules = Target, "d");
      Options = {J.DependencyFlag, "-MF", Rules.str().str()};
      append_range(Options, J.DependencyOptions);
      if (!is_contained(Options, "-MT"))
        append_range(Options, std::array<std::string, 2>{"-MQ", Target});
    }
    if (Source.Is == Language::Cuda || Source.Is == Language::SingleSource)
      return compileCudaFile(J, Source, Output, Options, Rules.str().str());
    return runHostCompiler(J, Source, J.Wanted == Goal::Dependencies ? "/dev/null" : Output,
                           Options);
  }

  const Job &J;
  SmallString<128> Scratch;
  Words Objects;
};

} // namespace

int runDriver(ArrayRef<const char *> Arguments) {
  Expected<Job> J = parseArguments(Arguments);
  if (!J) {
    complain(toString(J.takeError()));
    return 1;
  }
  if (J->Wanted == Goal::Help || J->Wanted == Goal::Version) {
    outs() << (J->Wanted == Goal::Help ? HelpText : VersionText);
    return 0;
  }
  if (J->Wanted == Goal::Architectures || J->Wanted == Goal::Codes) {
    for (const int Number : {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90})
      outs() << (J->Wanted == Goal::Codes ? "sm_" : "compute_") << Number << '\n';
    return 0;
  }
  if (J->Verbose)
    printEnvironment();
  return Builder(*J).run();
}

int runCxxDriver(ArrayRef<const char *> Arguments) {
  Expected<Job> J = parseCxxArguments(Arguments);
  if (!J) {
    complain(toString(J.takeError()));
    return 1;
  }
  if (J->Wanted > Goal::Version)
    return Builder(*J).run();
  outs() << (J->Wanted == Goal::Help ? CxxHelpText : "vkcc-c++ " VKCC_VERSION "\n");
  return 0;
}

} // namespace vkcc::nvcc
