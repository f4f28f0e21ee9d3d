// The registers of one function's inline PTX, and what reads and writes an instruction's operands.
//
// Each register is a local variable. An operand of the asm statement keeps its C++ type, so that a
// pointer stays one if it is only used as an address. Values move as integers of their width.
//
// After `fail`, the IR that the statement has made so far is valid, and never runs.
#pragma once

#include "IR/Program.h"
#include "PTX/Parser.h"
#include "PTX/Words.h"

namespace vkcc::ptx {

unsigned widthOf(Kind Which);
inline bool isSigned(Kind Which) { return Which >= Kind::S8 && Which <= Kind::S64; }
inline bool isFloat(Kind Which) { return Which >= Kind::F16 && Which <= Kind::F64; }
/// The kind of each half of a pair, and any other kind itself.
Kind laneOf(Kind Which);

/// The words of an instruction that nothing has understood yet.
class Words {
public:
  explicit Words(ArrayRef<StringRef> All) : Left(All) {}

  /// Removes and returns the first word that is one of `Choices`, or returns an empty one.
  StringRef take(std::initializer_list<StringRef> Choices);
  /// Removes the first word that is a type.
  std::optional<Kind> takeKind();
  /// Likewise for a state space. All kinds of shared memory give "shared".
  StringRef takeSpace();
  /// Removes all hints for the caches, and returns the number of operands that they add.
  unsigned takeCacheHints();

  SmallVector<StringRef, 4> Left;
};

/// A variable for the carry flag, which lasts across functions; and the function that stands for
/// `exit`. `finishPtx` removes both.
constexpr StringLiteral CarryName = "ptx.carry";
constexpr StringLiteral ExitName = "ptx.exit";

class Machine {
public:
  Machine(Program &P, Function &F) : P(P), F(F), B(F.getContext()) {}

  /// Only the first problem of a statement is kept.
  void fail(const Twine &Message);
  void unsupported(const Statement &S);
  /// Fails unless `S` has between `Least` and `Most` operands.
  bool hasOperands(const Statement &S, size_t Least, size_t Most);
  /// Narrowing has not seen what PTX does with 64-bit numbers, or with the layout of memory.
  void refuseNarrowing(const Statement &S);

  /// The bits of an operand, as many as `As` has.
  Value *read(const Operand &From, Kind As);
  /// A wider register gets `Bits` extended as `As` says.
  void write(const Operand &To, Value *Bits, Kind As);
  /// What a register holds, of whatever type. Any other operand gives 64 bits.
  Value *readAsItIs(const Operand &From);
  void writeAsItIs(const Operand &To, Value *V);
  /// The pointer for an address, in brackets or not. An integer in shared memory is an offset.
  Value *address(const Operand &From, bool InShared);
  Value *sharedOffset(Value *Pointer);

  void open() { Scopes.emplace_back(); }
  void close();
  void declare(const Statement &Register);

  Program &P;
  Function &F;
  IRBuilder<> B;
  std::string Problem;
  /// Those of the current asm statement: `%0` and so on.
  SmallVector<AllocaInst *> Arguments;
  /// The labels that the current instruction can see, the innermost last.
  SmallVector<const StringMap<BasicBlock *> *> Labels;

private:
  struct Scope {
    StringMap<AllocaInst *> Registers;
    /// For `r<4>`: their type and count.
    StringMap<std::pair<Type *, uint64_t>> Numbered;
  };

  AllocaInst *find(StringRef Name);
  Value *specialRegister(StringRef Name);
  Value *evaluate(const Operand &From);
  Value *resized(Value *V, Type *Ty, bool Signed);

  std::vector<Scope> Scopes{1};
};

} // namespace vkcc::ptx
