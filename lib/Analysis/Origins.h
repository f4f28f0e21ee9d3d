// Finds what each pointer of a function may point into.
//
// Pointers are followed through offsets, phis and selects. One that is stored or turned into an
// integer escapes; one that is loaded or made from an integer may be any escaped pointer, or any
// device address. So nothing depends on the types that memory is accessed with. One that is made
// from a 32-bit address in shared memory may lead into any shared variable.
#pragma once

#include "IR/Program.h"

#include "llvm/ADT/SmallBitVector.h"

namespace vkcc {

struct Origin {
  /// An alloca or a global variable; null for an argument and for `Origins::Anywhere`.
  Value *Variable = nullptr;
  /// The slot of an argument.
  std::optional<int> Slot;

  Space space() const;
  uint64_t size(const Module &M) const;
};

/// The pointer that `I` loads from, stores to or updates, or null.
Value *accessedPointer(Instruction &I);
/// For a matrix, this is a word.
Type *accessedType(const Instruction &I);
/// Of such an access.
bool writesNothing(const Instruction &I);
bool readsNothing(const Instruction &I);
bool movesMatrix(const Instruction &I);

/// Requires that `F` has no constant expression and no unreachable block.
class Origins {
public:
  /// The origin that stands for all device memory.
  static constexpr unsigned Anywhere = 0;

  explicit Origins(Function &F);

  ArrayRef<Origin> all() const { return All; }
  /// Indices into `all()`. None for a null pointer.
  SmallBitVector of(const Value *Pointer) const;
  const SmallBitVector &escaped() const { return Escaped; }
  unsigned indexOf(const Value *VariableOrArgument) const { return Indices.at(VariableOrArgument); }

private:
  void discover(Value *V);
  void discoverInInitializer(Constant &C);
  SmallBitVector direct(const Value *Pointer) const;
  bool staysRelative(const Instruction &Address, bool MakesPointers) const;
  void propagate(Function &F);

  std::vector<Origin> All{1};
  DenseMap<const Value *, unsigned> Indices;
  DenseMap<const Value *, SmallBitVector> Derived;
  SmallVector<const Value *> InInitializers;
  SmallBitVector Escaped;
};

} // namespace vkcc
