#include "Legalize/Samplers.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

namespace vkcc {
namespace {

void answer(Function &Kernel, bool HasSamplers) {
  answerQuery(Kernel, Builtin::HasSamplers, HasSamplers);
  // Any that are left cannot run, though the folding above did not show it.
  if (!HasSamplers)
    for (CallInst *Sample : callsOf(Kernel, Builtin::Sample))
      replaceAndErase(*Sample, Constant::getNullValue(Sample->getType()));
}

} // namespace

void addSamplerVersions(Program &P) {
  for (Function *Kernel : P.kernels()) {
    // With descriptors for pointers, set 0 holds the buffers.
    const bool Gains = P.Opts.Mode.pointers == abi::Pointers::address &&
                       !hasTrait(*Kernel, Trait::Wide) &&
                       !callsOf(*Kernel, Builtin::Sample).empty();
    if (Gains)
      answer(addVersion(P, *Kernel, Trait::NativeSamplers), true);
    // Beside the cost of filtering in software, that version would gain little.
    if (Gains && hasTrait(*Kernel, Trait::Apart))
      eraseVersion(P, *Kernel);
    else if (!callsOf(*Kernel, Builtin::HasSamplers).empty())
      answer(*Kernel, false);
  }
}

} // namespace vkcc
