#include "Analysis/Uniformity.h"

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/IR/PassInstrumentation.h"

namespace vkcc {

Uniformity::Uniformity(Function &F, const ValueSet *Same) {
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([&] {
    return TargetIRAnalysis([Same](const Function &Of) { return deviceTargetWith(Of, Same); });
  });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return CycleAnalysis(); });
  Analyses.registerPass([] { return UniformityInfoAnalysis(); });
  Info = &Analyses.getResult<UniformityInfoAnalysis>(F);
}

} // namespace vkcc
