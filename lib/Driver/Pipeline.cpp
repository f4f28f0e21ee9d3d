#include "Driver/Pipeline.h"

#include "Calls/CheckSubset.h"
#include "Calls/DeadEnds.h"
#include "Calls/FunctionPointers.h"
#include "Calls/Inline.h"
#include "Calls/Queries.h"
#include "Calls/Recursion.h"
#include "Control/Barriers.h"
#include "Control/BooleanPhis.h"
#include "Control/CheckBarriers.h"
#include "Control/Convergence.h"
#include "Control/Irreducible.h"
#include "Control/Structurize.h"
#include "Control/Warps.h"
#include "Legalize/Atomics.h"
#include "Legalize/Caution.h"
#include "Legalize/ClampCasts.h"
#include "Legalize/Grid.h"
#include "Legalize/Integers.h"
#include "Legalize/Operations.h"
#include "Legalize/Printf.h"
#include "Legalize/Reports.h"
#include "Legalize/ShareCalls.h"
#include "Memory/Arguments.h"
#include "Memory/CheckBounds.h"
#include "Memory/Copies.h"
#include "Memory/LowerMemory.h"
#include "Memory/RelativePointers.h"
#include "Memory/Variables.h"
#include "Memory/WriteMarks.h"
#include "Narrowing/Narrow.h"
#include "Optimize/Apart.h"
#include "Optimize/Counters.h"
#include "Optimize/DescribeBarriers.h"
#include "Optimize/EarlyLoads.h"
#include "Optimize/Optimize.h"
#include "Optimize/Vectorize.h"
#include "Support/Builtins.h"
#include "Support/Timing.h"

#include "llvm/IR/Verifier.h"

namespace vkcc {
namespace {

constexpr PipelineStep Steps[] = {
    // Make each kernel one function. The first steps rely on the code being as clang wrote it.
    {"adopt-builtins", [](Program &P) { adoptBuiltins(P.M); }},
    {"answer-queries", answerQueries},
    {"clamp-casts", clampCasts},
    {"mark-dead-ends", markDeadEnds},
    {"lower-function-pointers", lowerFunctionPointers},
    {"mark-convergence", markConvergence},
    {"tidy", tidyFunctions},
    {"lower-recursion", lowerRecursion},
    {"inline", inlineCalls},

    // Judge and narrow what the user wrote, before the optimiser hides it or invents 64-bit idioms.
    {"resolve-dead-ends", resolveDeadEnds},
    {"bind-variables", bindVariables},
    {"check-subset", checkSubset},
    {"check-barriers", checkBarriers},
    {"narrow", narrow},
    {"describe-variables", describeVariables},
    {"lay-out-arguments", layOutArguments},

    // The optimiser does more with these once they are plain code.
    {"check-divisions", checkDivisions},
    {"lower-printf", lowerPrintf},
    {"lower-grid", lowerGrid},
    {"lower-atomics", lowerAtomics},
    {"add-apart-versions", addApartVersions},
    {"expose-pointers", exposePointerArguments},
    {"allow-relative-pointers", allowRelativePointers},
    {"optimize", optimize},
    {"narrow-counters", narrowCounters},

    // Loads move while each division is still one instruction, and loops are small.
    {"expose-members", exposePointerArguments},
    {"expand-copies", expandCopies},
    {"pipeline-loads", pipelineLoads},
    {"batch-loads", batchLoads},
    {"hoist-loads", hoistLoads},

    // Library code comes in only now: it is neither narrowed nor reassociated.
    {"expand-operations", expandOperations},
    {"expand-new-copies", expandCopies},
    {"lower-arguments", lowerArguments},
    {"clean-up", cleanUp},
    {"expand-again", expandOperations},
    {"restore-integer-addresses", restoreIntegerAddresses},
    {"check-bounds", checkBounds},
    {"vectorize", vectorizeAccesses},
    {"mark-writes", markWrites},
    {"describe-barriers", describeBarriers},
    {"drop-same-versions", dropSameVersions},
    {"add-float-atomic-versions", addFloatAtomicVersions},
    {"lower-memory", lowerMemory},

    // A failure is an early return, which barriers must allow for.
    {"lower-switches", lowerSwitches},
    {"lower-warps", lowerWarps},
    {"unify-barriers", unifyBarriers},
    {"lower-reports", lowerReports},
    {"legalize-integers", legalizeIntegers},
    {"guard-drivers", guardDrivers},
    {"simplify-values", simplifyValues},
    {"share-calls", shareCalls},
    {"make-reducible", makeReducible},
    {"structurize", structurize},
    {"widen-boolean-phis", widenBooleanPhis},
};

} // namespace

ArrayRef<PipelineStep> pipeline() { return Steps; }

bool runPipeline(Program &P) {
  for (const PipelineStep &Step : Steps) {
    timed(P.Opts, Step.Name, [&] { Step.Run(P); });
    if (P.Opts.PrintAfterAll) {
      errs() << "; *** after " << Step.Name << " ***\n" << P.M;
      verifyModule(P.M, &errs());
    }
    if (P.Diags.failed())
      return false;
  }
  return true;
}

} // namespace vkcc
