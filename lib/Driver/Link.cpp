#include "Driver/Link.h"

#include "Frontend/Linkage.h"
#include "IR/Builtins.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

constexpr StringLiteral UnitMetadata = "vkcc.unit";
/// The operands of that metadata. Units are for one release, as its builtins may change.
enum Field : uint8_t {
  Release,
  UnitId,
  ReflectionText,
  DefinitionLetters,
  OptionLetters,
  NumFields
};

constexpr std::array<std::pair<char, bool Options::*>, 3> Liberties{
    {{'f', &Options::FastMath}, {'a', &Options::ApproximateMath}, {'z', &Options::FlushDenormals}}};
constexpr char CudaLetter = 'c';

/// What kernels, variables and specialization constants are called while the modules are linked.
std::string entryName(size_t Index) { return "vkcc.entry." + utostr(Index); }
std::string constantName(StringRef Name) { return ("vkcc.spec." + Name).str(); }

size_t numberIn(const GlobalVariable &Variable, StringRef Attribute) {
  size_t Number = 0;
  to_integer(Variable.getAttribute(Attribute).getValueAsString(), Number);
  return Number;
}

void shiftTypes(abi::Reflection &Part, uint32_t By) {
  for (abi::Type &Ty : Part.types) {
    Ty.element += By;
    for (abi::Field &Field : Ty.fields)
      Field.type += By;
  }
  for (abi::Kernel &Kernel : Part.kernels)
    for (abi::Parameter &Parameter : Kernel.parameters)
      Parameter.type += By;
  for (abi::Variable &Variable : Part.variables)
    Variable.type += By;
  for (abi::SpecConstant &Constant : Part.constants)
    Constant.type += By;
}

std::string distinctName(StringSet<> &Taken, const std::string &Name) {
  std::string Next = Name;
  for (unsigned Number = 2; !Taken.insert(Next).second; ++Number)
    Next = Name + "#" + utostr(Number);
  return Next;
}

class UnitLinker {
public:
  UnitLinker(LLVMContext &Context, Options &Opts, Diagnostics &Diags)
      : Context(Context), Opts(Opts), Diags(Diags) {
    for (const auto &Liberty : Liberties)
      Opts.*Liberty.second = true;
  }

  bool add(const PackedUnit &Packed) {
    Expected<std::unique_ptr<Module>> Read =
        parseBitcodeFile({Packed.Bitcode, Packed.Origin}, Context);
    NamedMDNode *Described = Read ? (*Read)->getNamedMetadata(UnitMetadata) : nullptr;
    consumeError(Read.takeError());
    const MDNode *Fields = Described ? Described->getOperand(0) : nullptr;
    const auto Text = [&](Field Which) {
      return cast<MDString>(Fields->getOperand(Which))->getString();
    };
    if (!Fields || Fields->getNumOperands() != NumFields || Text(Release) != VKCC_VERSION)
      return refuse(
          Packed.Origin,
          "its device code is damaged, or from another release of vkcc; compile it again");
    Module &M = **Read;
    Described->eraseFromParent();
    if (!Seen.insert(Text(UnitId)).second)
      return true;
    for (const auto &[Letter, Liberty] : Liberties)
      Opts.*Liberty &= Text(OptionLetters).contains(Letter);
    const bool Cuda = Text(OptionLetters).contains(CudaLetter);
    Opts.Cuda |= Cuda;

    auto Part = std::get<abi::Reflection>(abi::from_json_text(Text(ReflectionText)));
    shiftTypes(Part, Result.Reflection.types.size());
    append_range(Result.Reflection.types, Part.types);
    for (GlobalVariable &Global : M.globals())
      rename(Global, Part, Text(UnitId));
    for (const auto [Variable, Letter] : zip(Part.variables, Text(DefinitionLetters)))
      addVariable(Variable, Definition(Letter), Packed);
    for (abi::Kernel &Kernel : Part.kernels)
      addKernel(*M.getFunction(Kernel.name), Kernel, Cuda);
    settleDefinitions(M, Packed);
    if (Diags.failed())
      return false;
    if (!Result.M) {
      Result.M = std::move(*Read);
      return true;
    }
    return !Linker::linkModules(*Result.M, std::move(*Read)) ||
           refuse(Packed.Origin, "its device code cannot be linked");
  }

  std::optional<Translation> finish() {
    Module &M = *Result.M;
    closeModule(M);
    for (const auto [Index, Kernel] : enumerate(Result.Reflection.kernels)) {
      if (GlobalValue *Namesake = M.getNamedValue(Kernel.name);
          Namesake && Namesake->isDeclaration() && isa<Function>(Namesake))
        Diags.error(*M.getFunction(entryName(Index)),
                    "kernel '" + Kernel.name +
                        "' has the name of a library function that a kernel calls; rename it, or "
                        "put it in a namespace");
      Entries.push_back(M.getFunction(entryName(Index)));
    }
    StringSet<> Names;
    for (auto &[Symbol, Known] : Variables)
      finishVariable(Known, M.getNamedGlobal(Symbol), Names);
    for (const auto [Index, Constant] : enumerate(Result.Reflection.constants))
      if (GlobalVariable *Global = M.getNamedGlobal(constantName(Constant.name)))
        Global->addAttribute(SpecAttribute, utostr(Index));
    for (const auto [Entry, Kernel] : zip(Entries, Result.Reflection.kernels)) {
      if (GlobalValue *Namesake = M.getNamedValue(Kernel.name))
        Namesake->setName(Kernel.name + ".body");
      Entry->setName(Kernel.name);
    }
    if (Diags.failed())
      return std::nullopt;
    return std::move(Result);
  }

private:
  struct KnownVariable {
    abi::Variable Info;
    Definition How;
    std::string Origin;
  };

  bool refuse(const std::string &Origin, const Twine &Message) {
    Diags.add({Severity::Error, {Origin}, Message.str(), "", Cause::Other, {}});
    return false;
  }

  /// Variables without a value are declarations, even those that are private to their file.
  void rename(GlobalVariable &Global, const abi::Reflection &Part, StringRef Id) {
    const StringRef Name = Global.getName();
    const Space Where = spaceOf(Global);
    if (Global.hasAttribute(VariableAttribute))
      Global.setName(Part.variables[numberIn(Global, VariableAttribute)].symbol);
    else if (Global.hasAttribute(SpecAttribute))
      Global.setName(
          constantName(addConstant(Part.constants[numberIn(Global, SpecAttribute)], Global)));
    else if (Where == Space::Parameter || Name.starts_with(ExternSharedPrefix) ||
             (Where == Space::Shared && Global.hasAttribute(PrivateAttribute)))
      Global.setName(Name + "." + Id);
  }

  const std::string &addConstant(const abi::SpecConstant &Constant, const GlobalVariable &Global) {
    std::vector<abi::SpecConstant> &Known = Result.Reflection.constants;
    const size_t Default = numberIn(Global, DefaultAttribute);
    const auto Same = std::ranges::find(Known, Constant.name, &abi::SpecConstant::name);
    const std::vector<abi::Type> &Types = Result.Reflection.types;
    if (Same == Known.end()) {
      const uint32_t Id = Known.empty()
                              ? uint32_t(VKCC_SPEC_FIRST_USER)
                              : Known.back().id + divideCeil(Types[Known.back().type].size, 4);
      Known.push_back({Constant.name, Id, Constant.type});
      Defaults[Constant.name] = Default;
    } else if (Defaults[Constant.name] != Default ||
               Types[Same->type].name != Types[Constant.type].name) {
      refuse(Global.getParent()->getSourceFileName(),
             "specialization constant '" + Constant.name +
                 "' has another type or default in another file; rename one");
    }
    return Constant.name;
  }

  void addVariable(const abi::Variable &Info, Definition How, const PackedUnit &From) {
    if (From.Optional && How == Definition::Strong)
      How = Definition::Weak;
    const auto [Found, New] = Variables.insert({Info.symbol, {Info, How, From.Origin}});
    KnownVariable &Known = Found->second;
    const std::vector<abi::Type> &Types = Result.Reflection.types;
    if (New)
      return;
    if (How == Definition::Strong && Known.How == Definition::Strong)
      refuse(From.Origin, "'" + Info.name + "' is also defined in " + Known.Origin +
                              "; declare it extern in one, or make it static");
    else if (Types[Info.type].size != Types[Known.Info.type].size ||
             Info.constant != Known.Info.constant)
      refuse(From.Origin, "'" + Info.name + "' has another size or memory in " + Known.Origin +
                              "; declare it in a header that both include");
    else if (How == Definition::Strong || Known.How == Definition::Absent)
      Known = {Info, How, From.Origin};
  }

  void finishVariable(KnownVariable &Known, GlobalVariable *Global, StringSet<> &Names) {
    // It may be another file's constant table.
    const bool Table = Global && Global->hasInitializer() && Global->isConstant();
    if (Table)
      Global->setAttributes({});
    if (Known.How != Definition::Absent) {
      if (Global && !Table)
        Global->addAttribute(VariableAttribute, utostr(Result.Reflection.variables.size()));
      Known.Info.name = distinctName(Names, Known.Info.name);
      Result.Reflection.variables.push_back(Known.Info);
    } else if (Global && !Table) {
      refuse(Known.Origin, "no file defines the device variable '" + Known.Info.name +
                               "' so that others can use it; link the one that does");
    }
  }

  /// Several files may have the same instance of a template.
  void addKernel(Function &Entry, abi::Kernel &Info, bool Cuda) {
    if (!KernelKeys.insert(Cuda ? Info.symbol : Info.symbol + " " + Info.name).second)
      return Entry.eraseFromParent();
    if (!Cuda && KernelNames.contains(Info.name))
      Diags.error(Entry, "another file has a kernel named '" + Info.name +
                             "'; kernels are launched by name, so rename one of them");
    Info.name = distinctName(KernelNames, Info.name);
    Entry.setName(entryName(Result.Reflection.kernels.size()));
    Result.Reflection.kernels.push_back(std::move(Info));
  }

  void settleDefinitions(Module &M, const PackedUnit &From) {
    for (GlobalObject &Global : M.global_objects()) {
      if (!Global.isStrongDefinitionForLinker() || Global.hasLocalLinkage())
        continue;
      const GlobalValue *Earlier = Result.M ? Result.M->getNamedValue(Global.getName()) : nullptr;
      if (From.Optional && !Global.getName().starts_with("vkcc.entry."))
        Global.setLinkage(GlobalValue::WeakODRLinkage);
      else if (Earlier && Earlier->isStrongDefinitionForLinker() && !Earlier->hasLocalLinkage())
        refuseDuplicate(Global, From);
    }
    // LLVM drops an inline definition that nothing uses yet, though a later file may only declare
    // it.
    for (GlobalObject &Global : M.global_objects())
      if (Global.hasLinkOnceLinkage())
        Global.setLinkage(GlobalValue::WeakODRLinkage);
  }

  void refuseDuplicate(const GlobalObject &Global, const PackedUnit &From) {
    const std::string Message =
        "'" + demangle(Global.getName()) +
        "' is defined in another file too; remove one, or make it static or inline";
    if (const auto *F = dyn_cast<Function>(&Global))
      Diags.error(*F, Message);
    else
      refuse(From.Origin, Message);
  }

  LLVMContext &Context;
  Options &Opts;
  Diagnostics &Diags;
  Translation Result;
  SmallVector<Function *> Entries;
  StringSet<> Seen, KernelKeys, KernelNames;
  MapVector<std::string, KnownVariable, std::map<std::string, unsigned>> Variables;
  StringMap<size_t> Defaults;
};

} // namespace

std::string packUnit(const Translation &Input, StringRef Id, const Options &Opts) {
  std::string Letters = Opts.Cuda ? std::string{CudaLetter} : "";
  for (const auto &[Letter, Liberty] : Liberties)
    if (Opts.*Liberty)
      Letters += Letter;
  const StringRef Definitions(reinterpret_cast<const char *>(Input.Definitions.data()),
                              Input.Definitions.size());
  const std::unique_ptr<Module> M = CloneModule(*Input.M);
  const auto Text = [&](StringRef Value) { return MDString::get(M->getContext(), Value); };
  M->getOrInsertNamedMetadata(UnitMetadata)
      ->addOperand(MDNode::get(M->getContext(), {Text(VKCC_VERSION), Text(Id),
                                                 Text(abi::to_json_text(Input.Reflection)),
                                                 Text(Definitions), Text(Letters)}));
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(*M, OS);
  return Bitcode;
}

std::optional<Translation> linkUnits(ArrayRef<PackedUnit> Units, LLVMContext &Context,
                                     Options &Opts, Diagnostics &Diags) {
  UnitLinker Joined(Context, Opts, Diags);
  if (!all_of(Units, [&](const PackedUnit &Unit) { return Joined.add(Unit); }))
    return std::nullopt;
  return Joined.finish();
}

} // namespace vkcc
