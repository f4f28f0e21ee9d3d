// LLVM's ScalarEvolution, with all that it is built from.
#pragma once

#include "Support/LLVM.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

namespace vkcc {

/// Valid while the function does not change.
struct LoopEvolution {
  explicit LoopEvolution(Function &F)
      : NoLibrary(F.getParent()->getTargetTriple()), Library(NoLibrary), Assumptions(F),
        Dominators(F), Loops(Dominators), Evolution(F, Library, Assumptions, Dominators, Loops) {}

  TargetLibraryInfoImpl NoLibrary;
  TargetLibraryInfo Library;
  AssumptionCache Assumptions;
  DominatorTree Dominators;
  LoopInfo Loops;
  ScalarEvolution Evolution;
};

} // namespace vkcc
