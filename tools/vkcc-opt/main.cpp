// vkcc-opt: runs steps of the pipeline on LLVM IR, for tests.
#include "Driver/Pipeline.h"

#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace vkcc;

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
  for (const std::string &Name : Names) {
    const auto *Step =
        find_if(pipeline(), [&](const PipelineStep &Each) { return Each.Name == Name; });
    if (Step == pipeline().end()) {
      WithColor::error(errs(), "vkcc-opt") << "there is no step '" << Name << "'\n";
      return 1;
    }
    Step->Run(P);
    if (Diags.failed() || verifyModule(*M, &errs())) {
      Diags.print(errs());
      return 1;
    }
  }
  Diags.print(errs());
  outs() << *M;
  return 0;
}
