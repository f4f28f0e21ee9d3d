#include "Legalize/Samplers.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace vkcc {
namespace {

void answer(Function &Kernel, bool HasSamplers) {
  for (CallInst *Query : callsOf(Kernel, Builtin::HasSamplers))
    replaceAndRecursivelySimplify(Query, ConstantInt::getBool(Query->getType(), HasSamplers));
  for (BasicBlock &Block : Kernel)
    ConstantFoldTerminator(&Block);
  EliminateUnreachableBlocks(Kernel);
  // Any that are left cannot run, though the folding above did not show it.
  if (!HasSamplers)
    for (CallInst *Sample : callsOf(Kernel, Builtin::Sample))
      replaceAndErase(*Sample, Constant::getNullValue(Sample->getType()));
  removeDeadCode(Kernel);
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
