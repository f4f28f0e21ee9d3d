// What the steps of narrowing share.
#pragma once

#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "Narrowing/Layout.h"

namespace vkcc {

/// On an access that saves a 64-bit integer across a recursive call, and so keeps all its bits.
constexpr StringLiteral SavedMetadata = "vkcc.saved";

/// On an access that sees a signed 64-bit integer as unsigned, or the reverse.
constexpr StringLiteral SignPunMetadata = "vkcc.sign_pun";

struct Narrowing {
  Narrowing(Program &P, Shapes &Table, Widths Narrowed) : P(P), Table(Table), Stored(Narrowed) {}

  Program &P;
  Shapes &Table;
  Layout Stored;
  /// Where the first byte of a constant without a declaration is copied to.
  DenseMap<const GlobalVariable *, Position> CopiedTo;
  /// The pointer arithmetic that already counts stored bytes.
  DenseSet<const Value *> Translated;
  /// The kernels that have their warning of wrap-around.
  SmallPtrSet<const Function *, 8> Warned;
  SmallPtrSet<const Function *, 8> Refused;
  /// The kernels that have a constant which memory could not tell from a limit, with the two.
  SmallVector<std::tuple<const Function *, abi::Limits, std::string>> Lookalikes;
  /// The members whose addresses some kernel may store in a buffer.
  SmallVector<Position, 1> MembersInBuffers;

  const Shape &shapeOf(Type *Ty) const { return Table.of(Ty, P.M.getDataLayout()); }
  const Shape &shapeOperand(const Value &Mark, unsigned Index) const {
    return Table[constantOperand(cast<CallInst>(Mark), Index)];
  }
  Widths narrowedIn(const Shape &Is) const { return Stored.narrowedIn(Is); }
  Widths narrowedIn(Type *Ty) const { return narrowedIn(shapeOf(Ty)); }

  /// Where `Pointer` points in the object that the code around it names, if there is one.
  Position objectAt(const Value *Pointer) const;
  Position objectAt(const GlobalVariable &Variable) const;
  /// Whether `GEP` counts in bytes or in the fields of an initializer, and not in a declared type.
  bool isUntyped(const GEPOperator &GEP) const;

  /// `At` is an instruction or a kernel. `What` ends where " under --int64=narrow; use
  /// --int64=emulate" can follow.
  void refuse(const Value &At, Widths Which, const Twine &What);
  void refuseBytes(const Instruction &At, const Shape &Of);
  /// Whether `Kernel` keeps these limits in memory; see Limits.h.
  bool keeps(const Function &Kernel, abi::Limits Which) const {
    return is_contained(P.info(Kernel).limits, Which);
  }
  void keep(const Function &Kernel, abi::Limits Which) const {
    if (!keeps(Kernel, Which))
      P.info(Kernel).limits.push_back(Which);
  }
  /// Records that narrowing changed `At`, for the reflection and for -Rnarrow.
  void changed(const Value &At, Widths Which, const Twine &What) const;
};

} // namespace vkcc
