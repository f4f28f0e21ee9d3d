#include "Optimize/Apart.h"

#include "Support/Builtins.h"
#include "Support/Rewrite.h"

#include "llvm/IR/StructuralHash.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace vkcc {
namespace {

/// Beyond this, a second version would cost more compile time than it is likely to be worth.
constexpr unsigned MaxInstructions = 4000;

size_t countSharedOnly(Function &F) {
  return count_if(instructions(F),
                  [](const Instruction &I) { return I.hasMetadata(SharedOnlyMetadata); });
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
    P.addVersion(*CloneFunction(Kernel, Copies), *Kernel, ApartSuffix).apart = true;
  }
}

void dropSameVersions(Program &P) {
  for (Function *Version : P.kernels()) {
    if (!runsApart(*Version))
      continue;
    const std::string Name = Version->getName().str();
    Function &Plain = *P.M.getFunction(withoutSuffixes(Name));
    if (StructuralHash(*Version) != StructuralHash(Plain) ||
        countSharedOnly(*Version) != countSharedOnly(Plain))
      continue;
    std::erase_if(P.Reflection.kernels, [&](const abi::Kernel &Each) { return Each.name == Name; });
    Version->eraseFromParent();
  }
}

} // namespace vkcc
