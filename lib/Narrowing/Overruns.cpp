#include "Narrowing/Overruns.h"

#include "Narrowing/Members.h"

namespace vkcc {
namespace {

/// clang's own steps, to a virtual base or by a pointer to a member. Layout.h keeps those offsets.
bool leadsToPinnedMember(const GetElementPtrInst &Step) {
  const auto *Offset = dyn_cast<Instruction>(Step.getOperand(1));
  return Step.getName().starts_with("memptr.") ||
         (Offset &&
          (Offset->getName().starts_with("memptr.") || Offset->getName().starts_with("vbase.") ||
           Offset->getName().starts_with("offset.to.top")));
}

} // namespace

std::optional<uint64_t> Overruns::safeReach(Position Member, Position Assumed) {
  const Shape &Element = *Assumed.reduced().In;
  const uint64_t Unit = Element.RunOf ? Element.RunOf->Size : Element.Size;
  const auto Units = seq<uint64_t>(1, 2 * Member.In->Size / Unit + 3);
  const auto Unlike = partition_point(
      Units, [&](uint64_t Count) { return N.Stored.alike(Member, Assumed, Count * Unit); });
  return Unlike == Units.end() ? std::nullopt : std::optional((*Unlike - 1) * Unit);
}

void Overruns::refuse(const Instruction &At, Position Member) {
  N.refuse(At, N.narrowedIn(*Member.In),
           "this may run past a member of '" + Member.In->Name + "', whose members move");
}

void Overruns::failPast(Instruction &At, Value *Count, uint64_t Most, Position Member) {
  if (!N.P.Opts.NarrowChecks)
    return;
  IRBuilder<> B(&At);
  Value *Past = B.CreateICmpUGT(B.CreateSExt(Count, B.getInt64Ty()), B.getInt64(Most));
  Checks.emplace_back(cast<Instruction>(B.CreateFreeze(exact(Past))), Member.In);
}

void Overruns::checkBulk(CallInst &Call, const Value *Pointer, Position View) {
  // clang's own copies are of whole objects.
  if (!View.In && builtinOf(Pointer) != Builtin::MarkCast)
    return;
  const Position Assumed =
      View.In ? View : Position{&N.shapeOf(Type::getInt8Ty(Call.getContext())), 0};
  Value *Length = Call.getArgOperand(2);
  const auto *Known = dyn_cast<ConstantInt>(Length);
  SmallVector<Position, 1> Candidates = Members.of(Pointer);
  if (const Position Around = recordAround(N, Pointer); Around.In && !Known)
    Candidates.push_back(Around);
  for (const Position Member : Candidates)
    if (Known && !N.Stored.alike(Member, Assumed, Known->getZExtValue()))
      refuse(Call, Member);
    else if (const auto Most = Known ? std::nullopt : safeReach(Member, Assumed))
      failPast(Call, Length, *Most, Member);
}

void Overruns::checkStep(GetElementPtrInst &Step, Position View) {
  const Shape &Element = N.shapeOf(Step.getSourceElementType());
  if (Step.getNumIndices() != 1 || Element.Size == 0 || leadsToPinnedMember(Step))
    return;
  const Position Assumed = View.In ? View : Position{&Element, 0};
  for (const Position Member : Members.of(Step.getPointerOperand())) {
    if (!View.In && restOfMemberArray(Member) != 0)
      continue;
    if (const auto *Known = dyn_cast<ConstantInt>(Step.getOperand(1))) {
      const int64_t Bytes = Known->getSExtValue() * int64_t(Element.Size);
      const int64_t Reached =
          N.Stored.start(Member) + N.Stored.start(Assumed + Bytes) - N.Stored.start(Assumed);
      if (Reached != N.Stored.start(Member + Bytes) && Reached != N.Stored.end(Member + Bytes))
        refuse(Step, Member);
    } else if (const auto Most = safeReach(Member, Assumed)) {
      failPast(Step, Step.getOperand(1), *Most / Element.Size, Member);
    }
  }
}

void Overruns::addChecks() {
  for (const auto &[Past, Record] : Checks)
    failIf(N.P, *Past->getNextNode(), Past, abi::SiteKind::overflow,
           "this runs past a member of '" + Record->Name +
               "', whose members narrowing has moved; compile with emulate for narrow");
}

} // namespace vkcc
