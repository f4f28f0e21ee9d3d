#include "Driver/Compile.h"

#include "Driver/Pipeline.h"
#include "Driver/ResourceUsage.h"
#include "Narrowing/Narrow.h"
#include "SPIRV/Emit.h"
#include "Support/Timing.h"

#include "llvm/Transforms/Utils/Cloning.h"

namespace vkcc {
namespace {

using KernelNames = std::set<std::string>;

/// The outcome of compiling in one mode.
struct Attempt {
  bool Succeeded = false;
  Diagnostics Diags;
  CompiledModule Compiled;
  std::string FinalIR;

  auto errors() const {
    return make_filter_range(Diags.all(),
                             [](const Diagnostic &D) { return D.Level == Severity::Error; });
  }
};

class Compiler {
public:
  Compiler(const Request &R, Translator Translate, Diagnostics &Diags)
      : R(R), Translate(Translate), Diags(Diags) {}

  std::optional<Compilation> run() {
    for (const Variant &Wanted : R.Variants)
      if (!build(Wanted))
        return std::nullopt;
    if (R.ResourceUsage && !Result.Modules.empty())
      printResourceUsage(errs(), Result.Modules.front().Reflection);
    return std::move(Result);
  }

private:
  /// The kernels that the devices of `Wanted` already have, and those that they cannot have.
  KernelNames needless(const Variant &Wanted) const {
    KernelNames Names;
    for (const CompiledModule &Built : Result.Modules)
      for (const abi::Kernel &Kernel : Built.Reflection.kernels)
        if (runsWithout(Kernel, Wanted.Missing))
          Names.insert(Kernel.name);
    for (const auto &[Name, Missing] : Refusals)
      if ((Missing & ~Wanted.Missing) == 0)
        Names.insert(Name);
    return Names;
  }

  Attempt attempt(const Variant &Wanted, const KernelNames &LeftOut) {
    const abi::Mode &Mode = Wanted.Mode;
    Options Opts = R.Passes;
    Opts.Mode = Mode;
    // Few devices take these variants, and every compile pays for them.
    Opts.WideVersions = !Wanted.Optional;
    Opts.ApartVersions = !Wanted.Optional || !R.Input.InProgram;
    Attempt Outcome;
    const Translation *Input = timed(Opts, "generate", [&] { return Translate(Opts); });
    if (!Input)
      return Outcome;
    const std::unique_ptr<Module> M = CloneModule(*Input->M);
    Program P{*M, Opts, Outcome.Diags, Input->Reflection, Input->Marked.get()};
    P.Reflection.mode = Mode;
    P.Reflection.fast_math = Opts.FastMath;
    P.Reflection.denormals = Opts.FlushDenormals ? abi::Denormals::flush : abi::Denormals::keep;
    P.Reflection.only_without_float64 =
        Wanted.MayEmulate && Mode.float64 == abi::Policy::narrow && !Result.Modules.empty();
    for (const std::string &Name : LeftOut)
      leaveOut(*M->getFunction(Name));
    if (Opts.WarnDoubleLiteral)
      warnOfDoubleLiterals(P);
    if (!runPipeline(P))
      return Outcome;
    if (R.Kind == Output::LLVM) {
      raw_string_ostream(Outcome.FinalIR) << *M;
      Outcome.Succeeded = true;
    } else if (std::optional<std::vector<uint32_t>> Words = emitModule(P)) {
      Outcome.Compiled = {std::move(*Words), std::move(P.Reflection)};
      Outcome.Succeeded = true;
    }
    return Outcome;
  }

  Attempt attemptOrEmulate(const Variant &Wanted, const KernelNames &LeftOut) {
    Attempt Narrowed = attempt(Wanted, LeftOut);
    const auto Errors = Narrowed.errors();
    const auto Width =
        find_if(Errors, [](const Diagnostic &D) { return D.Why == Cause::Float64Width; });
    if (!Wanted.MayEmulate || Width == Errors.end())
      return Narrowed;
    if (R.Passes.RemarkNarrowing)
      Diags.add({Severity::Remark,
                 Width->Where,
                 describe(Wanted) + " emulates float64, because this code depends on its width",
                 Width->Kernel,
                 Cause::Other,
                 {}});
    Variant Emulated = Wanted;
    Emulated.Mode.float64 = abi::Policy::emulate;
    return attempt(Emulated, LeftOut);
  }

  static std::string describe(const Variant &Wanted) {
    return std::string("profile '") + ProfileNames[static_cast<size_t>(Wanted.profile())] + "'";
  }

  /// Adds the kernels that `Failed` refused to `LeftOut`. Returns whether there were any.
  bool dropRefused(const Variant &Wanted, const Attempt &Failed, KernelNames &LeftOut) {
    const size_t Before = LeftOut.size();
    const std::vector<abi::Kernel> &Kernels = Result.Modules.front().Reflection.kernels;
    for (Diagnostic D : Failed.errors())
      if (any_of(Kernels, [&](const abi::Kernel &Kernel) { return Kernel.name == D.Kernel; }) &&
          LeftOut.insert(D.Kernel).second) {
        Refusals.emplace(D.Kernel, Wanted.Missing);
        if (Refusals.count(D.Kernel) != 1)
          continue;
        D.Level = Severity::Warning;
        D.Group = Warning::DroppedKernel;
        D.Message = describe(Wanted) + " leaves out kernel '" + D.Kernel + "': " + D.Message;
        R.Warnings.forward(std::move(D), Diags);
      }
    return LeftOut.size() != Before;
  }

  bool build(const Variant &Wanted) {
    KernelNames LeftOut = Wanted.Optional ? needless(Wanted) : KernelNames();
    Attempt Last;
    do {
      if (Wanted.Optional && LeftOut.size() == Result.Modules.front().Reflection.kernels.size())
        return !Diags.failed();
      Last = attemptOrEmulate(Wanted, LeftOut);
    } while (!Last.Succeeded && Wanted.Optional && dropRefused(Wanted, Last, LeftOut));
    for (const Diagnostic &D : Last.Diags.all())
      R.Warnings.forward(D, Diags);
    Result.FinalIR = std::move(Last.FinalIR);
    if (R.Kind != Output::LLVM)
      Result.Modules.push_back(std::move(Last.Compiled));
    return Last.Succeeded && !Diags.failed();
  }

  const Request &R;
  Translator Translate;
  Diagnostics &Diags;
  Compilation Result;
  /// A kernel that cannot do without these features cannot do without more.
  std::multimap<std::string, Lacks> Refusals;
};

} // namespace

std::optional<Compilation> compile(const Request &R, Translator Translate, Diagnostics &Diags) {
  return Compiler(R, Translate, Diags).run();
}

} // namespace vkcc
