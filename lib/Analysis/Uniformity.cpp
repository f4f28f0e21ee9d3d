#include "Analysis/Uniformity.h"

#include "Analysis/Target.h"

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/IR/PassInstrumentation.h"

namespace vkcc {

Uniformity::Uniformity(Function &F) {
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(deviceTarget); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return CycleAnalysis(); });
  Analyses.registerPass([] { return UniformityInfoAnalysis(); });
  Info = &Analyses.getResult<UniformityInfoAnalysis>(F);
}

} // namespace vkcc
