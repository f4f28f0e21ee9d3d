// Collects SPIR-V instructions into a module. It makes types and constants unique, and knows what
// each definition depends on, so that it can tell which part of the module one kernel needs.
#pragma once

#include "Support/LLVM.h"
#include "abi/reflection.hpp"

#include <spirv/unified1/spirv.hpp11>

namespace vkcc::spirv {

using spv::Op;

enum class Id : uint32_t { None };

/// One word of an instruction: an id, a number or an enumerator.
struct Operand {
  template <class T>
  Operand(T Value) : Word(static_cast<uint32_t>(Value)), IsId(std::is_same_v<T, Id>) {}

  uint32_t Word;
  bool IsId;
};

using Operands = SmallVector<Operand, 8>;

/// Something that the device must offer. `Feature` is its name in the reflection.
struct Requirement {
  spv::Capability Capability;
  StringRef Feature;
  StringRef Extension = {};
};

class ModuleBuilder {
public:
  Id newId();

  /// A type or a constant. `Result` is `Id::None` for a type. Equal requests give the same id,
  /// unless `Variant` differs; `Decorate` runs when the id is new.
  Id unique(Op Opcode, Id Result, ArrayRef<Operand> Args, uint64_t Variant = 0,
            function_ref<void(Id)> Decorate = nullptr);
  /// A definition outside functions that is like no other.
  Id global(Op Opcode, Id Result, ArrayRef<Operand> Args);
  /// A type of device addresses that is declared forward, as GLSL's are. Only then does the
  /// validator allow a cast to it when `Block` has a small member.
  Id forwardPointer(Id Block);
  Id string(StringRef Text);
  Id glslInstructions();

  void name(Id Target, StringRef Name);
  void decorate(Id Target, spv::Decoration What, ArrayRef<Operand> Args = {});
  void decorateMember(Id Struct, spv::Decoration What, ArrayRef<Operand> Args = {});
  void require(Id By, const Requirement &What);
  void dependOn(Id User, Id Used);

  /// The following instructions belong to `Function`, and `op` gives their results new ids.
  void beginFunction(Id Function) { Current = Function; }
  Id currentFunction() const { return Current; }
  void instruction(Op Opcode, ArrayRef<Operand> Args);
  Id op(Op Opcode, Id Result, ArrayRef<Operand> Args);

  /// Makes `Function` an entry point, and describes what it needs in `Kernel`.
  void addKernel(Id Function, abi::Kernel &Kernel);
  bool usesAddresses() const { return UsesAddresses; }

  std::vector<uint32_t> finish(StringRef Reflection) const;

private:
  struct Definition {
    SmallVector<Id, 2> Uses;
    SmallVector<Requirement, 0> Needs;
    bool IsInput = false;
  };

  void append(std::vector<uint32_t> &Section, Id Owner, Op Opcode, ArrayRef<Operand> Args);
  Definition &definition(Id Of) { return Definitions[static_cast<uint32_t>(Of)]; }

  std::vector<Definition> Definitions{1};
  std::map<std::vector<uint64_t>, Id> Uniques;
  StringMap<Id> Strings;
  Id Glsl = Id::None;
  Id Current = Id::None;
  bool UsesAddresses = false;
  std::set<uint32_t> Capabilities;
  std::set<std::string> Extensions;
  std::vector<uint32_t> Imports, EntryPoints, Modes, Texts, Names, Decorations, Globals, Code;
};

} // namespace vkcc::spirv
