#include "Narrowing/Layout.h"

#include <numeric>

namespace vkcc {
namespace {

using Kind = Shape::Kind;

constexpr uint64_t StoredNumberSize = 4;
constexpr uint64_t MaxComparedBytes = 1 << 16;

/// The number of members that start before `Offset`.
size_t membersBefore(const Shape &Record, uint64_t Offset) {
  return partition_point(Record.Members,
                         [&](const Shape::Member &Member) { return Member.Offset < Offset; }) -
         Record.Members.begin();
}

/// The first offset from `Free` on that is as aligned as `Host`, up to `Wanted`.
uint64_t placeLike(uint64_t Host, uint64_t Free, Align Wanted) {
  const uint64_t Step = std::max<uint64_t>(Wanted.value(), StoredNumberSize);
  return Free >= Host ? Host : Host - alignDown(Host - Free, Step);
}

} // namespace

Position Position::reduced() const {
  const Shape *Element = In;
  while (Element->Is == Kind::Array)
    Element = Element->Element;
  return {Element, Element->Size == 0 ? Offset : mod(Offset, Element->Size)};
}

const Layout::Stored &Layout::stored(const Shape &Is) {
  if (const auto Found = Known.find(Is.Index); Found != Known.end())
    return Found->second;
  Stored New{Is.Size, Is.Alignment, {}};
  if (Is.isNumber() && narrowedIn(Is)) {
    New = {StoredNumberSize, Align(StoredNumberSize), {}};
  } else if (Is.Is == Kind::Array && narrowedIn(Is)) {
    const Shape &Element = *Is.Element;
    New = {Is.Size / std::max<uint64_t>(Element.Size, 1) * size(Element), alignment(Element), {}};
  } else if (Is.Is == Kind::Record && narrowedIn(Is)) {
    New = layOutRecord(Is);
  }
  return Known[Is.Index] = std::move(New);
}

Layout::Stored Layout::layOutRecord(const Shape &Record) {
  Stored New{0, Record.Required, {}};
  uint64_t Free = 0;
  for (const auto [Index, Member] : enumerate(Record.Members)) {
    const Align Wanted =
        std::min(std::max(alignment(*Member.Is), Member.Required), Record.Alignment);
    const uint64_t Offset = Member.Pinned ? Member.Offset : placeLike(Member.Offset, Free, Wanted);
    New.Offsets.push_back(Offset);
    New.Alignment = std::max(New.Alignment, Wanted);
    New.Size = std::max(New.Size, Offset + size(*Member.Is));
    // The next member may lie in this one's tail padding.
    const uint64_t Next =
        Index + 1 == Record.Members.size() ? Record.Size : Record.Members[Index + 1].Offset;
    Free = Offset + end({Member.Is, int64_t(std::min(Next - Member.Offset, Member.Is->Size))});
  }
  New.Size = placeLike(Record.Size, New.Size, New.Alignment);
  return New;
}

int64_t Layout::locate(Position At, bool IsEnd) {
  if (!narrowedIn(*At.In))
    return At.Offset;
  const auto [Is, Rest] = At.reduced();
  const int64_t Whole = Is->Size == 0 ? 0 : (At.Offset - Rest) / int64_t(Is->Size) * size(*Is);
  if (Is->Is != Kind::Record)
    return Whole + std::min<int64_t>(Rest, size(*Is));
  const size_t Count = membersBefore(*Is, Rest + !IsEnd);
  if (Count == 0)
    return Whole + Rest;
  const Shape::Member &Member = Is->Members[Count - 1];
  const int64_t Inside = std::min(Rest - Member.Offset, Member.Is->Size);
  return Whole + stored(*Is).Offsets[Count - 1] + locate({Member.Is, Inside}, IsEnd);
}

Position Layout::numberAt(Position At) const {
  if (!narrowedIn(*At.In))
    return {};
  At = At.reduced();
  if (At.In->Is != Kind::Record)
    return At;
  const size_t Count = membersBefore(*At.In, At.Offset + 1);
  if (Count == 0)
    return {};
  const Shape::Member &Member = At.In->Members[Count - 1];
  const uint64_t Inside = At.Offset - Member.Offset;
  return Inside < Member.Is->Size ? numberAt({Member.Is, int64_t(Inside)}) : Position();
}

bool Layout::alike(Position A, Position B, uint64_t Bytes) {
  const auto Splits = [&](Position At) {
    const Position Number = numberAt(At);
    return Number.In && Number.In->isNumber() && Number.Offset != 0;
  };
  if (Splits(A) || Splits(A + Bytes))
    return Bytes == 0;
  if (A.reduced() == B.reduced())
    return true;
  const uint64_t Compared =
      std::min(Bytes, std::lcm(A.reduced().In->Size, B.reduced().In->Size) + 1);
  if (Compared > MaxComparedBytes)
    return A.In->RunOf && A.In->RunOf == B.In->RunOf;
  for (int64_t Byte = 0; Byte != int64_t(Compared); ++Byte) {
    const Position First = numberAt(A + Byte);
    const Position Second = numberAt(B + Byte);
    const bool SameFamily = First.In && Second.In && First.In->isNumber() &&
                            Second.In->isNumber() && First.In->Holds == Second.In->Holds;
    if ((First.In != Second.In && !SameFamily) || First.Offset != Second.Offset ||
        start(A + Byte) - start(A) != start(B + Byte) - start(B))
      return false;
  }
  return true;
}

Type *Layout::type(const Shape &Is, LLVMContext &Context) {
  const auto Bytes = [&](uint64_t Count) {
    return ArrayType::get(Type::getInt8Ty(Context), Count);
  };
  if (Is.Is == Kind::Double)
    return narrowedIn(Is) ? Type::getFloatTy(Context) : Type::getDoubleTy(Context);
  if (Is.isNumber())
    return Type::getIntNTy(Context, 8 * size(Is));
  if (Is.Is == Kind::Array && Is.Size != 0)
    return ArrayType::get(type(*Is.Element, Context), Is.Size / Is.Element->Size);
  if (Is.Is != Kind::Record)
    return Is.Host && !narrowedIn(Is) ? Is.Host : Bytes(size(Is));
  SmallVector<Type *> Fields;
  uint64_t End = 0;
  for (const Shape::Member &Member : Is.Members) {
    const uint64_t Offset = start({&Is, int64_t(Member.Offset)});
    if (Offset < End)
      return Bytes(size(Is));
    if (Offset != End)
      Fields.push_back(Bytes(Offset - End));
    Fields.push_back(type(*Member.Is, Context));
    End = Offset + size(*Member.Is);
  }
  if (End > size(Is))
    return Bytes(size(Is));
  if (End != size(Is))
    Fields.push_back(Bytes(size(Is) - End));
  return StructType::get(Context, Fields, /*isPacked=*/true);
}

} // namespace vkcc
