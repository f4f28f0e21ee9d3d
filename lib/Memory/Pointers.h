// Turns the pointers of a function into integers of 32 bits.
//
// A pointer is  High:Low + Index * Granule + Offset.  High:Low is a device address, or a tag and a
// byte offset. Steps go into the signed Index, and constant ones into Offset, so that the base
// stays the same and the driver sees plain array accesses. That is exact in a buffer below
// 4 GiB, since a granule of 2 leaves 31 bits. Steps of single bytes through device memory are added
// to the base instead. In a version with `Trait::Wide`, all steps through device memory are.
#pragma once

#include "Memory/Regions.h"

namespace vkcc {

struct Pointer {
  Value *Low = nullptr;
  Value *High = nullptr;
  /// Null if `Granule` is 0.
  Value *Index = nullptr;
  int64_t Granule = 0;
  int64_t Offset = 0;
  /// False if the base is an argument as the host gave it, or a variable.
  bool Interior = true;

  /// All but the base, in units that divide both `Granule` and `Offset`.
  Value *distance(IRBuilderBase &B, int64_t Unit) const;
  /// The same pointer with everything in its base.
  Pointer folded(IRBuilderBase &B) const;
  /// The tag, also of a pointer just before the start of its object.
  Value *tag(IRBuilderBase &B) const;
  /// The 64 bits that stand for the pointer in memory.
  Value *bits(IRBuilderBase &B) const;
};

class Pointers {
public:
  /// Adds the integer code beside each pointer instruction, and replaces comparisons, differences
  /// and conversions. Loads and stores of pointers must have become those of integers.
  Pointers(Program &P, Function &F, const Origins &From, const Regions &Variables);

  Pointer of(Value *V) const;
  /// Erases the pointer instructions, which nothing else may use any longer.
  void erase();

private:
  struct Term {
    Value *Count;
    int64_t Scale;
  };
  struct State : Pointer {
    /// Pointers with the same root have the same base.
    const void *Root = nullptr;
    bool Folds = false;
    /// Of an offset instruction: what it adds.
    SmallVector<Term, 1> Terms;
    int64_t Step = 0;
  };

  State stateOf(Value *V) const;
  bool needsWideSteps(const Value *V) const;
  void decompose(GetElementPtrInst &GEP);
  bool updateShape(Instruction &I);
  void lower(Instruction &I);
  void lowerOffset(GetElementPtrInst &GEP);
  Pointer reshaped(IRBuilderBase &B, Value *V, const State &Like) const;
  Value *lowWord(Value *V, unsigned Depth = 0);
  std::optional<int64_t> commonUnit(Value *Left, Value *Right) const;
  void replaceUses(Instruction &I);

  Program &P;
  bool Wide;
  const Origins &From;
  const Regions &Variables;
  SmallVector<Instruction *> Order;
  DenseMap<const Value *, State> States;
  DenseMap<const Value *, Value *> LowWords;
};

} // namespace vkcc
