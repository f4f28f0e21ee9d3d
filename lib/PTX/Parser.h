// Reads the text of an asm statement as PTX. It knows the grammar, and no instruction.
#pragma once

#include "Support/LLVM.h"

#include "llvm/Support/Error.h"

namespace vkcc::ptx {

struct Operand {
  enum class Form : uint8_t {
    Name,    ///< a register or a label; a special register has its `.x` too
    Integer, ///< `Bits`
    Single,  ///< `Bits` are those of a float
    Double,
    Vector,  ///< `{a, b}`
    Address, ///< `[a]`
    Unary,   ///< `Text` is the operator
    Binary   ///< also the two results `a|p`
  };
  Form Is = Form::Name;
  StringRef Text = "";
  uint64_t Bits = 0;
  std::vector<Operand> Parts = {};
};

struct Statement {
  enum class Form : uint8_t { Open, Close, Label, Register, Instruction };
  Form Is = Form::Instruction;
  /// Of the label or the register, or the opcode with all its words.
  StringRef Name = "";
  /// Those of an instruction, after the opcode; or a register's type.
  SmallVector<StringRef, 4> Words = {};
  std::vector<Operand> Operands = {};
  std::optional<Operand> Guard = std::nullopt;
  /// `.reg .b32 r<4>` declares that many registers, from `r0` on.
  std::optional<uint64_t> Count = std::nullopt;

  StringRef opcode() const { return Name.split('.').first.rtrim(); }
};

/// The statements refer to `Text`. Braces need not be balanced, since a block may span several asm
/// statements.
Expected<std::vector<Statement>> parse(StringRef Text);

} // namespace vkcc::ptx
