// The stored layout: where the parts of an object lie once its 64-bit numbers take 32 bits.
//
// A type without such numbers keeps the host's layout. In a record, each member moves up to the
// first free place that suits its alignment, as if the source had said `float` and `int`. Two kinds
// of member keep their offset, because clang reaches them by byte counts that nothing marks: base
// classes and empty members, and the members of a class that has virtual bases or pointers to data
// members. A union keeps its size.
#pragma once

#include "IR/Marks.h"

namespace vkcc {

/// A byte in an endless array of one shape, by its offset on the host.
struct Position {
  const Shape *In = nullptr;
  int64_t Offset = 0;

  Position operator+(int64_t Bytes) const { return {In, Offset + Bytes}; }
  bool operator==(const Position &) const = default;
  /// The same byte, within one element that is not an array.
  Position reduced() const;
};

class Layout {
public:
  explicit Layout(Widths Narrowed) : Narrowed(Narrowed) {}

  Widths narrowedIn(const Shape &Is) const { return Is.Holds & Narrowed; }
  uint64_t size(const Shape &Is) { return stored(Is).Size; }
  Align alignment(const Shape &Is) { return stored(Is).Alignment; }
  Type *type(const Shape &Is, LLVMContext &Context);

  /// The stored offset of what starts at `At`, and of the end of what ends there.
  int64_t start(Position At) { return locate(At, /*IsEnd=*/false); }
  int64_t end(Position At) { return locate(At, /*IsEnd=*/true); }

  /// The narrowed number or the union of such that holds the byte, and the offset in it. Null for
  /// the bytes that narrowing leaves alone.
  Position numberAt(Position At) const;

  /// Whether the bytes from `A` and from `B` on are whole things of one kind, and stored alike.
  bool alike(Position A, Position B, uint64_t Bytes);

  const Widths Narrowed;

private:
  struct Stored {
    uint64_t Size;
    Align Alignment;
    SmallVector<uint64_t> Offsets;
  };

  const Stored &stored(const Shape &Is);
  Stored layOutRecord(const Shape &Record);
  int64_t locate(Position At, bool IsEnd);

  std::map<unsigned, Stored> Known;
};

} // namespace vkcc
