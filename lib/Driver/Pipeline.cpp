#include "Driver/Pipeline.h"

#include "Calls/CheckSubset.h"
#include "Calls/DeadEnds.h"
#include "Calls/FunctionPointers.h"
#include "Calls/Inline.h"
#include "Calls/LongDouble.h"
#include "Calls/Queries.h"
#include "Calls/Recursion.h"
#include "Calls/SubgroupSize.h"
#include "Checks/CheckBounds.h"
#include "Checks/CheckShared.h"
#include "Control/Barriers.h"
#include "Control/BooleanPhis.h"
#include "Control/CheckBarriers.h"
#include "Control/Convergence.h"
#include "Control/DelayBreaks.h"
#include "Control/Irreducible.h"
#include "Control/Spins.h"
#include "Control/Structurize.h"
#include "Control/TileBarriers.h"
#include "Control/Waits.h"
#include "Control/Warps.h"
#include "Control/WrapCounters.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "Legalize/AddressSums.h"
#include "Legalize/Atomics.h"
#include "Legalize/ClampCasts.h"
#include "Legalize/ClampShifts.h"
#include "Legalize/Clock.h"
#include "Legalize/Grid.h"
#include "Legalize/GroupDivisions.h"
#include "Legalize/GuardDrivers.h"
#include "Legalize/Integers.h"
#include "Legalize/LocalIndex.h"
#include "Legalize/Masks.h"
#include "Legalize/Matrices.h"
#include "Legalize/Operations.h"
#include "Legalize/Printf.h"
#include "Legalize/Reports.h"
#include "Legalize/Samplers.h"
#include "Legalize/ShareCalls.h"
#include "Memory/Arguments.h"
#include "Memory/Copies.h"
#include "Memory/DynamicLocals.h"
#include "Memory/LargeLocals.h"
#include "Memory/LowerMemory.h"
#include "Memory/MemoryTests.h"
#include "Memory/Neighbours.h"
#include "Memory/RelativePointers.h"
#include "Memory/SharedScratch.h"
#include "Memory/Supplies.h"
#include "Memory/Tables.h"
#include "Memory/Variables.h"
#include "Memory/WriteMarks.h"
#include "Narrowing/Narrow.h"
#include "Optimize/Apart.h"
#include "Optimize/AtomicLoops.h"
#include "Optimize/BitLoops.h"
#include "Optimize/Counters.h"
#include "Optimize/DescribeBarriers.h"
#include "Optimize/EarlyLoads.h"
#include "Optimize/FixableArguments.h"
#include "Optimize/Optimize.h"
#include "Optimize/PromoteInLoops.h"
#include "Optimize/SeparateOffsets.h"
#include "Optimize/SmallSwitches.h"
#include "Optimize/Vectorize.h"
#include "PTX/LowerPtx.h"
#include "Support/Timing.h"

namespace vkcc {
namespace {

using enum Stage;

constexpr StringLiteral LeftOutAttribute = "vkcc-left-out";

void eraseLeftOut(Program &P) {
  for (Function *Kernel : P.kernels())
    if (Kernel->hasFnAttribute(LeftOutAttribute)) {
      std::erase_if(P.Reflection.kernels,
                    [&](const abi::Kernel &Each) { return Each.name == Kernel->getName(); });
      Kernel->eraseFromParent();
    }
  removeUnreached(P.M);
}

/// Makes each kernel one function. The first steps rely on the code being as clang wrote it.
constexpr PipelineStep InlineSteps[] = {
    {"lower-ptx", lowerPtx, Source},
    {"adopt-builtins", [](Program &P) { adoptBuiltins(P.M); }, Source},
    {"answer-queries", answerQueries, Source},
    {"clamp-casts", clampCasts, Source},
    {"mark-dead-ends", markDeadEnds, Source},
    {"lower-function-pointers", lowerFunctionPointers, Source},
    // Only now, so that a function has one number in all variants.
    {"erase-left-out", eraseLeftOut, Source},
    {"describe-subgroup-size", describeSubgroupSize, Source},
    {"mark-convergence", markConvergence, Source},
    {"clamp-shifts", clampShifts, Source},
    {"tidy", tidyFunctions, Source},
    {"lower-recursion", lowerRecursion, Source},
    {"inline", inlineCalls, Source},
    {"finish-ptx", finishPtx, Source},
    {"resolve-dead-ends", resolveDeadEnds, Source},
    {"bind-variables", bindVariables, Source},
    {"fold-long-double", foldLongDouble, Source},
    {"check-subset", checkSubset, Source, Inlined},
};

/// Judges and narrows what the user wrote, before the optimiser hides it or invents 64-bit idioms.
constexpr PipelineStep NarrowSteps[] = {
    {"check-barriers", checkBarriers, Inlined},
    {"narrow", narrow, Inlined},
    {"describe-variables", describeVariables, Inlined},
    {"lay-out-arguments", layOutArguments, Inlined},
};

/// Runs LLVM's optimiser and ours. The first steps make plain code, with which it does more.
constexpr PipelineStep OptimizeSteps[] = {
    {"check-divisions", checkDivisions, Inlined},
    {"lower-tile-barriers", lowerTileBarriers, Inlined},
    {"lower-dynamic-locals", lowerDynamicLocals, Inlined},
    {"lower-printf", lowerPrintf, Inlined},
    {"lower-grid", lowerGrid, Inlined},
    {"lower-atomics", lowerAtomics, Inlined},
    // The checks see each access that the source has.
    {"check-members", checkMembers, Inlined},
    {"check-shared", checkShared, Inlined},
    {"add-apart-versions", addApartVersions, Inlined},
    {"add-matrix-versions", addMatrixVersions, Inlined},
    {"expose-pointers", exposePointerArguments, Inlined},
    {"answer-memory-tests", answerMemoryTests, Inlined},
    {"allow-relative-pointers", allowRelativePointers, Inlined},
    {"optimize", optimize, Inlined},
    {"replace-atomic-loops", replaceAtomicLoops, Inlined},
    {"replace-bit-loops", replaceBitLoops, Inlined},
    {"flatten-switches", flattenSwitches, Inlined},
    {"narrow-counters", narrowCounters, Inlined},
    // Again, for the members of structs that the optimiser has taken apart.
    {"expose-pointers", exposePointerArguments, Inlined},
    {"find-fixable-arguments", findFixableArguments, Inlined},
    // Loads move while each division is still one instruction, and loops are small.
    {"expand-copies", expandCopies, Inlined},
    {"promote-in-loops", promoteInLoops, Inlined},
    {"pipeline-loads", pipelineLoads, Inlined},
    {"batch-loads", batchLoads, Inlined},
    {"hoist-loads", hoistLoads, Inlined},
    {"separate-offsets", separateOffsets, Inlined},
    {"raise-loads", raiseLoads, Inlined},
};

/// Brings in the device library. It comes only now, so it is neither narrowed nor reassociated.
constexpr PipelineStep ExpandSteps[] = {
    {"expand-clamped-casts", expandClampedCasts, Inlined},
    {"expand-operations", expandOperations, Inlined},
    // Again, for the copies in the library.
    {"expand-copies", expandCopies, Inlined},
    {"move-large-locals", moveLargeLocals, Inlined},
    {"move-large-tables", moveLargeTables, Inlined},
    {"ask-for-buffers", askForBuffers, Inlined},
    {"add-supplied-parameters", addSuppliedParameters, Inlined},
    {"add-shared-scratch-versions", addSharedScratchVersions, Inlined},
    {"lower-arguments", lowerArguments, Inlined},
    {"clean-up", cleanUp, Inlined},
    {"group-divisions", groupDivisions, Inlined},
    // Again, since the clean-up forms intrinsics, and the groups call the library.
    {"expand-operations", expandOperations, Inlined},
    {"restore-integer-addresses", restoreIntegerAddresses, Inlined},
};

/// Uses what pointers tell while they last, and then removes them.
constexpr PipelineStep MemorySteps[] = {
    {"type-matrices", typeMatrices, Inlined},
    {"check-bounds", checkBounds, Inlined},
    {"vectorize", vectorizeAccesses, Inlined},
    {"mark-spins", markSpins, Inlined},
    {"describe-waits", describeWaits, Inlined},
    {"mark-writes", markWrites, Inlined},
    {"describe-barriers", describeBarriers, Inlined},
    {"drop-same-versions", dropSameVersions, Inlined},
    {"add-wide-versions", addWideVersions, Inlined},
    {"add-sampler-versions", addSamplerVersions, Inlined},
    {"add-float-atomic-versions", addFloatAtomicVersions, Inlined},
    {"lower-memory", lowerMemory, Inlined, Lowered},
    // Equal bases and indices must be the same values.
    {"simplify-values", simplifyValues, Lowered},
    {"mark-neighbours", markNeighbours, Lowered},
};

/// Brings invocations together. Reports come last: a failure is an early return, which barriers
/// must allow for.
constexpr PipelineStep SynchronizeSteps[] = {
    {"lower-switches", lowerSwitches, Lowered},
    {"lower-warps", lowerWarps, Lowered},
    {"lower-wrapping-counters", lowerWrappingCounters, Lowered},
    {"move-shared-to-scratch", moveSharedToScratch, Lowered},
    {"unify-barriers", unifyBarriers, Lowered},
    {"lower-reports", lowerReports, Lowered},
};

/// Leaves only what the emitter can print.
constexpr PipelineStep LegalizeSteps[] = {
    {"lower-clock", lowerClock, Lowered},
    {"lower-local-index", lowerLocalIndex, Lowered},
    {"legalize-integers", legalizeIntegers, Lowered, Legal},
    {"guard-drivers", guardDrivers, Legal},
    {"join-halves", joinHalves, Legal},
    {"drop-masks", dropMasks, Legal},
    {"simplify-values", simplifyValues, Legal},
    {"share-calls", shareCalls, Legal},
    {"lower-address-sums", lowerAddressSums, Legal},
    {"make-reducible", makeReducible, Legal},
    {"delay-breaks", delayBreaks, Legal},
    {"structurize", structurize, Legal, Structured},
    {"widen-boolean-phis", widenBooleanPhis, Structured},
};

constexpr PipelinePhase Phases[] = {{"inline", InlineSteps},     {"narrow", NarrowSteps},
                                    {"optimize", OptimizeSteps}, {"expand", ExpandSteps},
                                    {"memory", MemorySteps},     {"synchronize", SynchronizeSteps},
                                    {"legalize", LegalizeSteps}};

constexpr bool eachStepGetsWhatItNeeds() {
  Stage Now = Source;
  for (const PipelinePhase &Phase : Phases)
    for (const PipelineStep &Step : Phase.Steps)
      if (std::exchange(Now, Step.Gives) != Step.Needs)
        return false;
  return Now == Structured;
}
static_assert(eachStepGetsWhatItNeeds());

void verify(Program &P, const PipelineStep &Step) {
  if (const std::optional<std::string> Problem = verifyStage(P.M, Step.Gives))
    P.Diags.add({Severity::Error,
                 {},
                 ("internal error: after step '" + Step.Name + "' the IR is not " +
                  StageNames[size_t(Step.Gives)] + "; please report this: " + *Problem)
                     .str(),
                 "",
                 Cause::Other,
                 {}});
}

} // namespace

void leaveOut(Function &Kernel) { Kernel.addFnAttr(LeftOutAttribute); }

ArrayRef<PipelinePhase> pipeline() { return Phases; }

bool runPipeline(Program &P) {
  for (const PipelinePhase &Phase : Phases)
    for (const PipelineStep &Step : Phase.Steps) {
      timed(P.Opts, Step.Name, [&] { Step.Run(P); });
      if (P.Opts.PrintAfterAll)
        errs() << "; *** after " << Step.Name << " *** (" << Phase.Name << ")\n" << P.M;
      if (P.Opts.VerifyEach && !P.Diags.failed())
        verify(P, Step);
      if (P.Diags.failed())
        return false;
    }
  return true;
}

} // namespace vkcc
