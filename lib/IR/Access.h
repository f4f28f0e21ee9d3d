// A memory access once pointers are gone: a call of one of the builtins Load, Store, AtomicLoad,
// AtomicStore, Update, Exchange, MatrixRead and MatrixWrite. Its first operands are an `Access`;
// then follow
//
//   Store, AtomicStore   the value
//   Update               an AtomicRMWInst::BinOp and the value
//   Exchange             the expected and the desired value
//   MatrixRead           the elements from row to row, and whether those are columns
//   MatrixWrite          the same, and the matrix
#pragma once

#include "IR/Builtins.h"
#include "IR/Program.h"

namespace vkcc {

/// Who else may write what an access reads, or read what it writes, while the kernel runs.
enum class Sharing : uint8_t {
  None,
  Volatile, ///< anyone, at any time
  Coherent, ///< others, on the far side of a barrier or a fence
  ReadOnly  ///< nobody, not even this invocation
};

struct Access {
  /// An array, of which element `Index` is accessed. If null, the access is at the device address
  /// `High:Low + Index * Stride`, and that product is at least 0 and less than 4 GiB.
  GlobalVariable *Variable = nullptr;
  Value *Low = nullptr;
  Value *High = nullptr;
  Value *Index = nullptr;
  unsigned Stride = 0;
  unsigned Alignment = 4;
  /// 1 or 2 if only that many bytes are accessed. The value is an i32 all the same, which a load
  /// extends with zeros unless it is `signext`. In an array of words, `Index` then counts such
  /// parts.
  unsigned SmallSize = 0;
  Sharing Shared = Sharing::None;

  static constexpr unsigned IndexOperand = 3;
  static constexpr unsigned NumOperands = 8;

  static Access of(const CallInst &Call);
  CallInst *call(IRBuilderBase &B, Builtin Which, Type *Result, ArrayRef<Value *> Rest = {}) const;
  bool isVolatile() const { return Shared == Sharing::Volatile; }
  bool isIn(Space Where) const { return Variable && spaceOf(*Variable) == Where; }
};

/// No device has these two updates. Control/WrapCounters.h removes them.
inline bool wrapsRound(AtomicRMWInst::BinOp Operation) {
  return Operation == AtomicRMWInst::UIncWrap || Operation == AtomicRMWInst::UDecWrap;
}

/// The first operand of ArgumentPointer is an index into the kernel's `pointers`, or one of these.
constexpr int ReportSlot = -1;
constexpr int SpillSlot = -2;

/// The storage buffer behind `Slot`, as an array of `Element`. Gives the slot a binding.
GlobalVariable *descriptorView(Program &P, Function &Kernel, int Slot, Type *Element,
                               Sharing Shared);

} // namespace vkcc
