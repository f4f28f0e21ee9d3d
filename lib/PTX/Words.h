// The types and modifiers that follow an opcode. The device's routines include this too.
#pragma once

namespace vkcc::ptx {

enum class Kind : unsigned char {
  B8,
  B16,
  B32,
  B64,
  U8,
  U16,
  U32,
  U64,
  S8,
  S16,
  S32,
  S64,
  F16,
  BF16,
  F32,
  F64,
  Pred,
  // No routine has these. A pair is computed as two of its halves.
  U16x2,
  S16x2,
  F16x2,
  BF16x2,
  B128
};
constexpr unsigned NumRoutineKinds = unsigned(Kind::Pred) + 1;

/// Sets of kinds, with the bit of each `Kind`.
namespace kinds {
constexpr unsigned B16 = 1 << 1, B32 = 1 << 2, B64 = 1 << 3, U8 = 1 << 4, U16 = 1 << 5,
                   U32 = 1 << 6, U64 = 1 << 7, S8 = 1 << 8, S16 = 1 << 9, S32 = 1 << 10,
                   S64 = 1 << 11, F16 = 1 << 12, BF16 = 1 << 13, F32 = 1 << 14, F64 = 1 << 15,
                   Pred = 1 << 16;
constexpr unsigned None = 0, Bits = B16 | B32 | B64, Signed = S16 | S32 | S64,
                   Integers = Signed | U16 | U32 | U64, Ints = U32 | S32, Long = Ints | U64 | S64,
                   Halves = F16 | BF16, Reals = F32 | F64, Floats = Halves | Reals,
                   Numbers = Integers | U8 | S8 | Floats;
} // namespace kinds

/// What a routine is told of an instruction's optional words. Each is a field of bits.
enum Modifier : unsigned {
  Plain = 0,
  // How to round a result, and how to round to a whole number.
  Rn = 1,
  Rz = 2,
  Rm = 3,
  Rp = 4,
  Round = 7,
  Rni = Rn << 3,
  Rzi = Rz << 3,
  Rmi = Rm << 3,
  Rpi = Rp << 3,
  Whole = Round << 3,
  Ftz = 1 << 6,
  FtzSingle = 1 << 7, ///< the same word, where it applies only to `f32`
  Sat = 1 << 8,
  Relu = 1 << 9,
  Finite = 1 << 10,
  NaN = 1 << 11,
  XorSign = 1 << 12,
  Abs = 1 << 13,
  // A comparison is the set of the outcomes for which it holds.
  Less = 1 << 14,
  Equal = 1 << 15,
  Greater = 1 << 16,
  Unordered = 1 << 17,
  Compare = 15 << 14,
  And = 1 << 18,
  Or = 2 << 18,
  Xor = 3 << 18,
  Logic = Xor,
  SetsCarry = 1 << 20,
  Approx = 1 << 21,
};

/// The most operands that a routine reads.
constexpr unsigned NumRoutineOperands = 4;

} // namespace vkcc::ptx
