#include "Optimize/Apart.h"

#include "IR/Versions.h"

#include "llvm/IR/StructuralHash.h"

namespace vkcc {
namespace {

/// Beyond this, a second version would cost more compile time than it is likely to be worth.
constexpr unsigned MaxInstructions = 4000;

size_t countMarked(Function &F, StringRef Metadata) {
  return count_if(instructions(F), [&](const Instruction &I) { return I.hasMetadata(Metadata); });
}

} // namespace

void addApartVersions(Program &P) {
  if (!P.Opts.ApartVersions || P.Opts.OptLevel < 2 || P.Opts.checksMemory() ||
      P.Opts.Mode.pointers != abi::Pointers::address)
    return;
  for (Function *Kernel : P.kernels())
    if (!P.info(*Kernel).pointers.empty() && Kernel->getInstructionCount() <= MaxInstructions)
      addVersion(P, *Kernel, Trait::Apart);
}

void dropSameVersions(Program &P) {
  for (Function *Version : P.kernels()) {
    if (!hasTrait(*Version, Trait::Apart))
      continue;
    Function &Plain = *P.M.getFunction(sourceName(*Version));
    if (StructuralHash(*Version) == StructuralHash(Plain) &&
        all_of(std::array<StringRef, 2>{SharedOnlyMetadata, CoherentMetadata}, [&](StringRef Mark) {
          return countMarked(*Version, Mark) == countMarked(Plain, Mark);
        }))
      eraseVersion(P, *Version);
  }
}

} // namespace vkcc
