// What the front end tells narrowing, because clang's IR no longer says it.
//
// Builtins, each of which returns its first operand. A shape is given by its index in `Shapes`.
//   mark_object(p, shape, offset)  p points to objects of this shape; adds `offset` host bytes
//   mark_cast(p, from, to)         the source converts p from one pointee type to another
//   mark_pun(p, shape)             the source sees these objects in a way that cannot be followed
//   mark_unsigned(n)               n is an unsigned operand of a builtin
// and mark_difference(p, q, shape), which is p - q in elements.
//
// `sizeof`, `alignof` and `offsetof` keep the host's values and need no mark: a count of bytes is
// translated where it meets a pointer, if it is a provable multiple of the object's size.
#pragma once

#include "Support/LLVM.h"

#include <deque>

namespace vkcc {

/// A set of the two families of 64-bit types.
enum Widths : uint8_t { NoWidths = 0, Float64 = 1, Int64 = 2 };
constexpr Widths operator|(Widths A, Widths B) { return Widths(unsigned(A) | unsigned(B)); }
constexpr Widths operator&(Widths A, Widths B) { return Widths(unsigned(A) & unsigned(B)); }

/// Where the 64-bit numbers lie in a type, in host layout.
struct Shape {
  enum class Kind : uint8_t {
    Void,  ///< also an incomplete type
    Bytes, ///< characters, which may be storage for other objects
    Plain, ///< anything else without a 64-bit number
    Double,
    Signed,
    Unsigned,
    Array,
    Record, ///< also a union whose members agree on where the numbers lie
    Union
  };
  struct Member {
    const Shape *Is;
    uint64_t Offset;
    Align Required = Align(1); ///< by `alignas`
    /// clang computes this offset in bytes, so it stays: see `Layout`.
    bool Pinned = false;
    std::string Name = {};
  };

  Kind Is = Kind::Plain;
  uint64_t Size = 1;
  Align Alignment = Align(1);
  Align Required = Align(1); ///< by `alignas`
  Widths Holds = NoWidths;
  /// Set if the type is nothing but a run of this number, in either layout.
  const Shape *RunOf = nullptr;
  const Shape *Element = nullptr;
  std::vector<Member> Members = {}; ///< by offset
  Type *Host = nullptr;             ///< null if IR has no such type
  std::string Name = {};
  unsigned Index = 0;

  bool isNumber() const { return Is >= Kind::Double && Is <= Kind::Unsigned; }
};

class Shapes {
public:
  /// Fills in what follows from the members or the element.
  const Shape &add(Shape New);
  const Shape &operator[](unsigned Index) const { return All[Index]; }
  const std::deque<Shape> &all() const { return All; }

  /// An IR struct does not tell padding, unions or bit-fields from fields, so records are named.
  void name(Type *Record, const Shape &Is) { OfType.try_emplace(Record, &Is); }
  const Shape &of(Type *Ty, const DataLayout &Sizes);

  /// The shape of each of the reflection's types.
  std::vector<const Shape *> Reflected;

private:
  std::deque<Shape> All;
  DenseMap<Type *, const Shape *> OfType;
};

/// What `DBL_MAX` is under --float64=narrow. It rounds to `FLT_MAX`, and can be told from it.
constexpr double NarrowedMax = 0x1.fffffe0000001p127;
/// The macros behind <cfloat> and `std::numeric_limits`. Redefining them translates the limits of
/// `double` by name, and leaves alone a literal that happens to have the same value.
constexpr std::array<std::pair<const char *, double>, 5> NarrowedLimits{
    {{"__DBL_MAX__", NarrowedMax},
     {"__DBL_NORM_MAX__", NarrowedMax},
     {"__DBL_MIN__", 0x1p-126},
     {"__DBL_DENORM_MIN__", 0x1p-149},
     {"__DBL_EPSILON__", 0x1p-23}}};

/// The nearest float, or nothing if that is infinite or has lost digits to underflow.
std::optional<APFloat> narrowConstant(const APFloat &Wide);

/// On a variable: the index of its shape. clang gives a constant the IR type of its initializer.
constexpr StringLiteral ShapeAttribute = "vkcc-shape";
/// On a load or store of a 64-bit integer.
constexpr StringLiteral SignedMetadata = "vkcc.signed";
constexpr StringLiteral UnsignedMetadata = "vkcc.unsigned";
/// On an instruction whose 64 bits are no integer of the source, such as a word of bit-fields.
constexpr StringLiteral ExactMetadata = "vkcc.exact";

inline void tag(Instruction &I, StringRef Metadata) {
  I.setMetadata(Metadata, MDNode::get(I.getContext(), {}));
}

inline Value *exact(Value *V) {
  if (auto *I = dyn_cast<Instruction>(V))
    tag(*I, ExactMetadata);
  return V;
}

/// The shape that the front end gave to `Variable`, or null.
const Shape *declaredShape(const GlobalVariable &Variable, const Shapes &Table);

Value *markObject(IRBuilderBase &B, Value *Pointer, const Shape &Is, int64_t Offset = 0);

/// Passes the addresses of variables through `mark_object`, which no pass can fold to bytes.
void markVariables(Function &F, const Shapes &Table);

} // namespace vkcc
