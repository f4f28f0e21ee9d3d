// Reads and writes at a pointer whose origin is settled, in the pieces that its memory offers.
#pragma once

#include "IR/Access.h"
#include "Memory/Pointers.h"

namespace vkcc {

class Place {
public:
  /// The memory is `In`; without that the buffer in `Slot`; without that, `At` is an address.
  Place(Program &P, IRBuilderBase &B, Pointer At, const Region *In, std::optional<int> Slot,
        Sharing Shared)
      : P(P), B(B), At(At), In(In), Slot(Slot), Shared(Shared) {}

  /// Performs the access `I`. Returns the value that it reads, if any.
  Value *perform(Instruction &I);

private:
  /// An element of the memory. `Shift` is the position of a smaller piece in it, or null.
  struct Cell {
    Access Where;
    Type *Ty = nullptr;
    Value *Shift = nullptr;
  };

  Cell locate(unsigned Offset, Type *Ty, Align Known, bool Atomic);
  void setAddress(Access &Where, Pointer Here, int64_t Stride);
  SmallVector<std::pair<unsigned, Type *>> pieces(Type *Ty, Align Known) const;
  Value *extract(const Cell &From, Value *Whole, Type *Ty);
  Value *positioned(const Cell &Into, Value *Piece);
  Value *insert(const Cell &Into, Value *Whole, Value *Piece);
  Value *load(Type *Ty, Align Known);
  void store(Value *V, Align Known);
  void storePart(const Cell &Into, Value *Piece);
  void storeThroughView(const Cell &Into, Value *Piece);
  Value *swapUntilSettled(const Cell &Target, function_ref<Value *(Value *)> Update);
  Value *updated(Instruction &I, Value *Old);
  Value *atomic(Instruction &I);
  Value *moveMatrix(CallInst &Call);
  /// The bytes of one element of a variable; 4 in a buffer.
  unsigned elementSize() const;

  Program &P;
  IRBuilderBase &B;
  Pointer At;
  const Region *In;
  std::optional<int> Slot;
  Sharing Shared;
};

} // namespace vkcc
