#include "IR/Versions.h"
#include "IR/Rewrite.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

namespace vkcc {
namespace {

/// In the order of `Trait`.
constexpr std::array<StringLiteral, 7> TraitNames = {"apart", "atomics", "matrices", "samplers",
                                                     "warps", "scratch", "wide"};

StringRef nameOf(Trait Which) { return TraitNames[static_cast<size_t>(Which)]; }
std::string attributeOf(Trait Which) { return ("vkcc-" + nameOf(Which)).str(); }

/// Each version reads its parameters from variables of its own.
void copyParameters(Function &Kernel, ValueToValueMapTy &Copies) {
  for (Instruction &I : instructions(Kernel))
    for (Value *Operand : I.operands())
      if (auto *Old = dyn_cast<GlobalVariable>(Operand);
          Old && spaceOf(*Old) == Space::Parameter && !Copies.count(Old)) {
        GlobalVariable *New = createVariable(*Kernel.getParent(), Old->getValueType(),
                                             Space::Parameter, Old->getName());
        New->copyAttributesFrom(Old);
        Copies[Old] = New;
      }
}

bool makesPointer(const Instruction &I) {
  return isa<IntToPtrInst, LoadInst>(I) && I.getType()->isPointerTy();
}

} // namespace

bool hasTrait(const Function &Kernel, Trait Which) {
  return Kernel.hasFnAttribute(attributeOf(Which));
}

Function &addVersion(Program &P, Function &Kernel, Trait Added) {
  expandConstantExpressions(Kernel);
  ValueToValueMapTy Copies;
  copyParameters(Kernel, Copies);
  Function &Copy = *CloneFunction(&Kernel, Copies);
  Copy.setName(Kernel.getName() + "@" + nameOf(Added));
  Copy.addFnAttr(SourceAttribute, sourceName(Kernel));
  Copy.addFnAttr(attributeOf(Added));
  abi::Kernel Info = P.info(Kernel);
  Info.name = Copy.getName();
  P.Reflection.kernels.push_back(std::move(Info));
  return Copy;
}

void answerQuery(Function &Version, Builtin Query, bool Answer) {
  for (CallInst *Call : callsOf(Version, Query))
    replaceAndRecursivelySimplify(Call, ConstantInt::getBool(Call->getType(), Answer));
  for (BasicBlock &Block : Version)
    ConstantFoldTerminator(&Block);
  EliminateUnreachableBlocks(Version);
  removeDeadCode(Version);
}

void ensureWideVersion(Program &P, Function &Kernel) {
  const StringRef Traits = Kernel.getName().drop_front(sourceName(Kernel).size());
  // Descriptors, bounds and narrowed offsets have 32 bits.
  if (!P.Opts.WideVersions || P.Opts.Mode.pointers != abi::Pointers::address ||
      P.Opts.CheckBounds || P.Opts.narrows() ||
      !(Traits.empty() || Traits.drop_front() == nameOf(Trait::NativeMatrices)) ||
      P.M.getFunction((Kernel.getName() + "@" + nameOf(Trait::Wide)).str()))
    return;
  if (!P.info(Kernel).pointers.empty() || any_of(instructions(Kernel), makesPointer))
    addVersion(P, Kernel, Trait::Wide);
}

void eraseVersion(Program &P, Function &Version) {
  std::erase_if(P.Reflection.kernels,
                [&](const abi::Kernel &Each) { return Each.name == Version.getName(); });
  Version.eraseFromParent();
}

void nestVersions(Program &P) {
  std::vector<abi::Kernel> &Kernels = P.Reflection.kernels;
  for (abi::Kernel &Each : std::exchange(Kernels, {})) {
    const Function &Version = *P.M.getFunction(Each.name);
    Each.apart = hasTrait(Version, Trait::Apart);
    if (hasTrait(Version, Trait::NativeWarps))
      Each.features.emplace_back("warps");
    if (Version.hasFnAttribute(WholeWarpsAttribute))
      Each.features.emplace_back("whole-warps");
    const auto First = std::ranges::find(Kernels, sourceName(Version), &abi::Kernel::name);
    if (First == Kernels.end())
      Kernels.push_back(std::move(Each));
    else
      (hasTrait(Version, Trait::Wide) ? First->wide : First->alternatives)
          .push_back(std::move(Each));
  }
  // The later alternative is the faster, and matrix units gain more than any other trait.
  for (abi::Kernel &First : Kernels)
    for (std::vector<abi::Kernel> *Versions : {&First.alternatives, &First.wide}) {
      std::vector<abi::Kernel> Matrices;
      for (abi::Kernel &Each : std::exchange(*Versions, {}))
        (is_contained(Each.features, "matrices") ? Matrices : *Versions).push_back(std::move(Each));
      append_range(*Versions, Matrices);
    }
}

} // namespace vkcc
