#include "Optimize/Optimize.h"

#include "Analysis/Target.h"
#include "Optimize/Aliasing.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Passes/PassBuilder.h"

namespace vkcc {
namespace {

constexpr StringLiteral Minimal = "sroa<modify-cfg>,instsimplify,simplifycfg,adce";

/// LICM takes work out of a loop even if the loop hardly ever does it, such as that of every case
/// of a large switch. This puts it back.
constexpr StringLiteral SinkRareWork = "loop-sink";

bool hasLoopWithManyExits(Function &F) {
  constexpr size_t MaxExits = 64;
  const LoopInfo Loops((DominatorTree(F)));
  return any_of(Loops.getLoopsInPreorder(), [](const Loop *L) {
    SmallVector<BasicBlock *> Exits;
    L->getUniqueExitBlocks(Exits);
    return Exits.size() > MaxExits;
  });
}

/// Loop passes first give every value that leaves a loop a phi in every exit, and GVN searches up
/// to 200 blocks back from every load. The driver will do the work of both.
bool isAffordable(StringRef Pass, Function &F) {
  constexpr size_t MaxBlocksForGVN = 2000;
  if (Pass.starts_with("loop"))
    return !hasLoopWithManyExits(F);
  return Pass != "gvn" || F.size() <= MaxBlocksForGVN;
}

void runPasses(Program &P, const Twine &Passes) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Groups;
  ModuleAnalysisManager Modules;
  TargetLibraryInfoImpl NoLibrary(P.M.getTargetTriple());
  NoLibrary.disableAllFunctions();
  Functions.registerPass([&] { return TargetLibraryAnalysis(NoLibrary); });
  Functions.registerPass([] { return TargetIRAnalysis(deviceTarget); });

  PassBuilder Builder;
  Functions.registerPass([] { return OriginAliasing(); });
  Functions.registerPass([&] {
    AAManager Aliasing = Builder.buildDefaultAAPipeline();
    Aliasing.registerFunctionAnalysis<OriginAliasing>();
    return Aliasing;
  });
  Builder.registerModuleAnalyses(Modules);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Groups, Modules);
  SmallVector<std::pair<StringRef, FunctionPassManager>> Parsed;
  const std::string Text = Passes.str();
  for (const StringRef Pass : split(Text, ','))
    cantFail(
        Builder.parsePassPipeline(Parsed.emplace_back(Pass, FunctionPassManager()).second, Pass));
  for (Function *F : P.definitions()) {
    for (auto &[Pass, Manager] : Parsed) {
      // Without a count, this pass does not trust its estimates of how often blocks run.
      if (Pass == SinkRareWork)
        F->setEntryCount(1);
      if (isAffordable(Pass, *F))
        Manager.run(*F, Functions);
      F->setMetadata(LLVMContext::MD_prof, nullptr);
    }
    Functions.clear();
  }
}

} // namespace

void optimize(Program &P) {
  // Only 32-bit integers are cheap, so loop counters must not be widened.
  P.M.setDataLayout(P.M.getDataLayoutStr().empty() ? "n32" : P.M.getDataLayoutStr() + "-n32");
  if (P.Opts.OptLevel == 0)
    return runPasses(P, Minimal);
  const std::string Combine = "instcombine<no-verify-fixpoint>,simplifycfg,";
  runPasses(
      P, "lower-expect,lower-constant-intrinsics,sroa<modify-cfg>,early-cse<memssa>,"
         "simplifycfg," +
             Combine + "loop-mssa(licm<allowspeculation>),loop(loop-unroll-full)," +
             "sroa<modify-cfg>," + Combine + "gvn,sccp," + Combine +
             "loop-unroll<no-partial;no-runtime;no-peeling>,sroa<modify-cfg>,early-cse<memssa>,dse,"
             "loop-mssa(licm<allowspeculation>)," +
             Combine + "adce," + SinkRareWork);
}

void cleanUp(Program &P) {
  if (P.Opts.OptLevel == 0)
    return runPasses(P, Minimal);
  runPasses(P, "sroa<modify-cfg>,early-cse,instsimplify,simplifycfg,"
               "loop-mssa(licm<allowspeculation>),simplifycfg,adce,infer-alignment," +
                   SinkRareWork);
}

void lowerSwitches(Program &P) { runPasses(P, "lower-switch"); }

void simplifyValues(Program &P) { runPasses(P, "early-cse,dce"); }

} // namespace vkcc
