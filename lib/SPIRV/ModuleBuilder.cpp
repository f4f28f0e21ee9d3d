#include "SPIRV/ModuleBuilder.h"

#include "llvm/ADT/BitVector.h"

#include <vkcc/abi.h>

namespace vkcc::spirv {
namespace {

constexpr uint32_t Version = 0x00010300;
/// Well within what one instruction holds.
constexpr size_t MaxStringSize = 60000;

Operands withText(Operands Args, StringRef Text) {
  for (size_t Start = 0; Start <= Text.size(); Start += 4) {
    uint32_t Word = 0;
    for (const auto [Index, Byte] : enumerate(Text.substr(Start, 4).bytes()))
      Word |= static_cast<uint32_t>(Byte) << (8 * Index);
    Args.push_back(Word);
  }
  return Args;
}

void encode(std::vector<uint32_t> &Words, Op Opcode, ArrayRef<Operand> Args) {
  Words.push_back((Args.size() + 1) << spv::WordCountShift | static_cast<uint32_t>(Opcode));
  for (const Operand &Arg : Args)
    Words.push_back(Arg.Word);
}

Operands joined(Operands First, ArrayRef<Operand> Rest) {
  append_range(First, Rest);
  return First;
}

} // namespace

Id ModuleBuilder::newId() {
  Definitions.emplace_back();
  return static_cast<Id>(Definitions.size() - 1);
}

void ModuleBuilder::append(std::vector<uint32_t> &Section, Id Owner, Op Opcode,
                           ArrayRef<Operand> Args) {
  encode(Section, Opcode, Args);
  for (const Operand &Arg : Args)
    if (Arg.IsId)
      dependOn(Owner, static_cast<Id>(Arg.Word));
}

Id ModuleBuilder::unique(Op Opcode, Id Result, ArrayRef<Operand> Args, uint64_t Variant,
                         function_ref<void(Id)> Decorate) {
  std::vector<uint64_t> Key{static_cast<uint64_t>(Opcode), static_cast<uint64_t>(Result), Variant};
  for (const Operand &Arg : Args)
    Key.push_back(Arg.Word);
  Id &Known = Uniques[std::move(Key)];
  if (Known == Id::None) {
    Known = global(Opcode, Result, Args);
    if (Decorate)
      Decorate(Known);
  }
  return Known;
}

Id ModuleBuilder::global(Op Opcode, Id Result, ArrayRef<Operand> Args) {
  const Id New = newId();
  append(Globals, New, Opcode,
         joined(Result == Id::None ? Operands{New} : Operands{Result, New}, Args));
  definition(New).IsInput =
      Opcode == Op::OpVariable && Args[0].Word == Operand(spv::StorageClass::Input).Word;
  return New;
}

Id ModuleBuilder::forwardPointer(Id Block) {
  const Id New = newId();
  encode(Globals, Op::OpTypeForwardPointer, {New, spv::StorageClass::PhysicalStorageBuffer});
  append(Globals, New, Op::OpTypePointer, {New, spv::StorageClass::PhysicalStorageBuffer, Block});
  return New;
}

Id ModuleBuilder::string(StringRef Text) {
  Id &Known = Strings[Text];
  if (Known == Id::None) {
    Known = newId();
    encode(Texts, Op::OpString, withText({Known}, Text.take_front(MaxStringSize)));
  }
  return Known;
}

Id ModuleBuilder::glslInstructions() {
  if (Glsl == Id::None) {
    Glsl = newId();
    encode(Imports, Op::OpExtInstImport, withText({Glsl}, "GLSL.std.450"));
  }
  return Glsl;
}

void ModuleBuilder::name(Id Target, StringRef Name) {
  encode(Names, Op::OpName, withText({Target}, Name.take_front(MaxStringSize)));
}

void ModuleBuilder::decorate(Id Target, spv::Decoration What, ArrayRef<Operand> Args) {
  encode(Decorations, Op::OpDecorate, joined({Target, What}, Args));
}

void ModuleBuilder::decorateMember(Id Struct, spv::Decoration What, ArrayRef<Operand> Args) {
  encode(Decorations, Op::OpMemberDecorate, joined({Struct, 0, What}, Args));
}

void ModuleBuilder::require(Id By, const Requirement &What) {
  auto &Needs = definition(By).Needs;
  if (none_of(Needs, [&](const Requirement &Old) { return Old.Feature == What.Feature; }))
    Needs.push_back(What);
  UsesAddresses |= What.Capability == spv::Capability::PhysicalStorageBufferAddresses;
}

void ModuleBuilder::dependOn(Id User, Id Used) { definition(User).Uses.push_back(Used); }

void ModuleBuilder::instruction(Op Opcode, ArrayRef<Operand> Args) {
  append(Code, Current, Opcode, Args);
}

Id ModuleBuilder::op(Op Opcode, Id Result, ArrayRef<Operand> Args) {
  const Id New = newId();
  instruction(Opcode, joined({Result, New}, Args));
  return New;
}

void ModuleBuilder::addKernel(Id Function, abi::Kernel &Kernel) {
  BitVector Reached(Definitions.size());
  for (SmallVector<Id> Pending{Function}; !Pending.empty();) {
    const Id Next = Pending.pop_back_val();
    if (!Reached[static_cast<uint32_t>(Next)])
      append_range(Pending, definition(Next).Uses);
    Reached.set(static_cast<uint32_t>(Next));
  }

  Operands Entry = withText({spv::ExecutionModel::GLCompute, Function}, Kernel.name);
  std::set<uint32_t> OwnCapabilities{Operand(spv::Capability::Shader).Word};
  std::set<std::string> OwnExtensions;
  std::set<std::string> Features;
  for (const unsigned Index : Reached.set_bits()) {
    if (!Kernel.ids.empty() && Kernel.ids.back()[1] + 1 == Index)
      Kernel.ids.back()[1] = Index;
    else
      Kernel.ids.push_back({Index, Index});
    if (Definitions[Index].IsInput)
      Entry.push_back(Index);
    for (const Requirement &Need : Definitions[Index].Needs) {
      OwnCapabilities.insert(Operand(Need.Capability).Word);
      Features.insert(Need.Feature.str());
      if (!Need.Extension.empty())
        OwnExtensions.insert(Need.Extension.str());
    }
  }
  append_range(Kernel.capabilities, OwnCapabilities);
  append_range(Kernel.extensions, OwnExtensions);
  append_range(Kernel.features, Features);
  Capabilities.merge(OwnCapabilities);
  Extensions.merge(OwnExtensions);
  encode(EntryPoints, Op::OpEntryPoint, Entry);
  // The WorkgroupSize built-in overrides this, but some tools expect it.
  encode(Modes, Op::OpExecutionMode, {Function, spv::ExecutionMode::LocalSize, 1, 1, 1});
}

std::vector<uint32_t> ModuleBuilder::finish(StringRef Reflection) const {
  std::vector<uint32_t> Head{spv::MagicNumber, Version, 0, 0, 0};
  for (const uint32_t Capability : Capabilities)
    encode(Head, Op::OpCapability, {Capability});
  for (const std::string &Extension : Extensions)
    encode(Head, Op::OpExtension, withText({}, Extension));
  append_range(Head, Imports);
  encode(Head, Op::OpMemoryModel,
         {UsesAddresses ? spv::AddressingModel::PhysicalStorageBuffer64
                        : spv::AddressingModel::Logical,
          spv::MemoryModel::GLSL450});
  for (const auto *Section : {&EntryPoints, &Modes, &Texts})
    append_range(Head, *Section);
  uint32_t Next = Definitions.size();
  for (size_t Start = 0; Start < Reflection.size(); Start += MaxStringSize)
    encode(Head, Op::OpString,
           withText({Next++},
                    (VKCC_REFLECTION_PREFIX + Reflection.substr(Start, MaxStringSize)).str()));
  Head[3] = Next + 1; // the bound of ids

  std::vector<uint32_t> Tail;
  for (const auto *Section : {&Names, &Decorations, &Globals, &Code})
    append_range(Tail, *Section);
  encode(Head, Op::OpString, withText({Next}, VKCC_CHECKSUM_PREFIX + abi::checksum(Head, Tail)));
  append_range(Head, Tail);
  return Head;
}

} // namespace vkcc::spirv
