#include "Optimize/Apart.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"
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
  if (P.Opts.OptLevel < 2 || P.Opts.CheckBounds || P.Opts.Mode.pointers != abi::Pointers::address)
    return;
  for (Function *Kernel : P.kernels()) {
    if (P.info(*Kernel).pointers.empty() || Kernel->getInstructionCount() > MaxInstructions)
      continue;
    expandConstantExpressions(*Kernel);
    ValueToValueMapTy Copies;
    for (Instruction &I : instructions(*Kernel))
      for (Value *Operand : I.operands())
        if (auto *Old = dyn_cast<GlobalVariable>(Operand);
            Old && spaceOf(*Old) == Space::Parameter && !Copies.count(Old)) {
          GlobalVariable *New =
              createVariable(P.M, Old->getValueType(), Space::Parameter, Old->getName());
          New->copyAttributesFrom(Old);
          Copies[Old] = New;
        }
    addVersion(P, *Kernel, Trait::Apart, Copies);
  }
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
