#include "IR/Versions.h"

#include "llvm/Transforms/Utils/Cloning.h"

namespace vkcc {
namespace {

/// In the order of `Trait`.
constexpr std::array<StringLiteral, 3> TraitNames = {"apart", "atomics", "warps"};

StringRef nameOf(Trait Which) { return TraitNames[static_cast<size_t>(Which)]; }
std::string attributeOf(Trait Which) { return ("vkcc-" + nameOf(Which)).str(); }

} // namespace

bool hasTrait(const Function &Kernel, Trait Which) {
  return Kernel.hasFnAttribute(attributeOf(Which));
}

Function &addVersion(Program &P, Function &Kernel, Trait Added, ValueToValueMapTy &Copies) {
  Function &Copy = *CloneFunction(&Kernel, Copies);
  Copy.setName(Kernel.getName() + "@" + nameOf(Added));
  Copy.addFnAttr(SourceAttribute, sourceName(Kernel));
  Copy.addFnAttr(attributeOf(Added));
  abi::Kernel Info = P.info(Kernel);
  Info.name = Copy.getName();
  P.Reflection.kernels.push_back(std::move(Info));
  return Copy;
}

Function &addVersion(Program &P, Function &Kernel, Trait Added) {
  ValueToValueMapTy Copies;
  return addVersion(P, Kernel, Added, Copies);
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
    const auto First = std::ranges::find(Kernels, sourceName(Version), &abi::Kernel::name);
    (First == Kernels.end() ? Kernels : First->alternatives).push_back(std::move(Each));
  }
}

} // namespace vkcc
