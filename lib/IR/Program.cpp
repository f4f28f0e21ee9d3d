#include "IR/Program.h"

#include "llvm/Support/Path.h"

namespace vkcc {
namespace {

constexpr StringLiteral SpaceAttribute = "vkcc-space";
constexpr StringLiteral SlotAttribute = "vkcc-slot";
constexpr std::array<StringLiteral, 7> SpaceNames = {
    "constant", "parameter", "shared", "dynamic-shared", "per-invocation", "private", "descriptor"};

} // namespace

abi::Kernel &Program::info(const Function &Kernel) {
  for (abi::Kernel &Info : Reflection.kernels)
    if (Info.name == Kernel.getName())
      return Info;
  Reflection.kernels.emplace_back().name = Kernel.getName();
  return Reflection.kernels.back();
}

unsigned Program::addSite(const Instruction &At, abi::Site Site) {
  const SourcePosition Where = userPosition(At);
  // Directories would make the module depend on where the tree lies.
  Site.file = sys::path::filename(Where.File);
  Site.line = Where.Line;
  Site.column = Where.Column;
  if (Opts.checksMemory() && Site.kind != abi::SiteKind::print)
    for (const auto &[Call, Caller] : callsTo(At))
      Site.calls.push_back(("'" + Caller + "' at " + sys::path::filename(Call.File) + ":" +
                            Twine(Call.Line) + ":" + Twine(Call.Column))
                               .str());
  std::vector<abi::Site> &Sites = info(*At.getFunction()).sites;
  Sites.push_back(std::move(Site));
  return Sites.size() - 1;
}

SmallVector<Function *> Program::kernels() const {
  SmallVector<Function *> Kernels = definitions();
  erase_if(Kernels, [](const Function *F) { return !isKernel(*F); });
  return Kernels;
}

SmallVector<Function *> Program::definitions() const {
  SmallVector<Function *> Defined;
  for (Function &F : M)
    if (!F.isDeclaration())
      Defined.push_back(&F);
  return Defined;
}

Space spaceOf(const GlobalVariable &Variable) {
  const auto *Name = find(SpaceNames, Variable.getAttribute(SpaceAttribute).getValueAsString());
  return Name == SpaceNames.end() ? Space::Constant : static_cast<Space>(Name - SpaceNames.begin());
}

unsigned slotOf(const GlobalVariable &Variable) {
  unsigned Slot = 0;
  to_integer(Variable.getAttribute(SlotAttribute).getValueAsString(), Slot);
  return Slot;
}

void setSpace(GlobalVariable &Variable, Space Where, unsigned Slot) {
  Variable.addAttribute(SpaceAttribute, SpaceNames[static_cast<size_t>(Where)]);
  if (Slot != 0)
    Variable.addAttribute(SlotAttribute, utostr(Slot));
}

GlobalVariable *createVariable(Module &M, Type *Ty, Space Where, const Twine &Name, unsigned Slot) {
  const bool ReadOnly = Where == Space::Constant || Where == Space::Parameter;
  auto *Variable = new GlobalVariable(M, Ty, ReadOnly, GlobalValue::ExternalLinkage, nullptr, Name);
  setSpace(*Variable, Where, Slot);
  return Variable;
}

} // namespace vkcc
