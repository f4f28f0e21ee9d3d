// vkcc-opt: runs steps of the pipeline on LLVM IR, for tests.
#include "Driver/Pipeline.h"

#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace vkcc;

namespace {

const PipelineStep *stepNamed(StringRef Name) {
  for (const PipelinePhase &Phase : pipeline())
    for (const PipelineStep &Step : Phase.Steps)
      if (Step.Name == Name)
        return &Step;
  return nullptr;
}

int fail(const Twine &Message) {
  WithColor::error(errs(), "vkcc-opt") << Message << '\n';
  return 1;
}

} // namespace

int main(int argc, const char **argv) {
  using abi::Policy;
  const auto Policies =
      cl::values(clEnumValN(Policy::native, "native", ""), clEnumValN(Policy::narrow, "narrow", ""),
                 clEnumValN(Policy::emulate, "emulate", ""));
  cl::OptionCategory Own("vkcc-opt options");
  const cl::opt<std::string> File(cl::Positional, cl::desc("<IR file>"), cl::init("-"),
                                  cl::cat(Own));
  const cl::list<std::string> Names("steps", cl::desc("The steps to run"), cl::CommaSeparated,
                                    cl::cat(Own));
  const cl::opt<Policy> Float64("float64", cl::desc("As in vkcc"), Policies, cl::cat(Own));
  const cl::opt<Policy> Int64("int64", cl::desc("As in vkcc"), Policies, cl::cat(Own));
  const cl::opt<bool> Descriptors("descriptors", cl::desc("As --pointers=descriptor"),
                                  cl::cat(Own));
  const cl::opt<std::string> Verified(
      "verify", cl::desc("The stage that the IR must be in at the end"), cl::cat(Own));
  cl::HideUnrelatedOptions(Own);
  cl::ParseCommandLineOptions(argc, argv, "Runs steps of vkcc's pipeline\n");

  LLVMContext Context;
  SMDiagnostic Problem;
  const std::unique_ptr<Module> M = parseIRFile(File, Problem, Context);
  if (!M) {
    Problem.print("vkcc-opt", errs());
    return 1;
  }
  Options Opts;
  Opts.Mode.float64 = Float64;
  Opts.Mode.int64 = Int64;
  Opts.Mode.pointers = Descriptors ? abi::Pointers::descriptor : abi::Pointers::address;
  Diagnostics Diags;
  Program P{*M, Opts, Diags, {}};
  const auto *Named = find(StageNames, Verified);
  if (Named == StageNames.end() && !Verified.empty())
    return fail("there is no stage '" + Verified + "'");
  for (const std::string &Name : Names) {
    const PipelineStep *Step = stepNamed(Name);
    if (!Step)
      return fail("there is no step '" + Name + "'");
    Step->Run(P);
    if (Diags.failed() || verifyModule(*M, &errs())) {
      Diags.print(errs());
      return 1;
    }
  }
  if (Named != StageNames.end())
    if (const auto Problem = verifyStage(*M, Stage(Named - StageNames.begin())))
      return fail(*Problem);
  Diags.print(errs());
  outs() << *M;
  return 0;
}
