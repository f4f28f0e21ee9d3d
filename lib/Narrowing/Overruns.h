// A pointer to a member of a record is translated as if it led to an array of the member's type,
// unless Members.h sees the record. That is wrong for a copy or a step that runs past the member,
// into parts of the record that are stored differently. Such code is refused if its distance is a
// constant, and otherwise fails at run time when it goes too far.
#pragma once

#include "Narrowing/MemberPointers.h"

namespace vkcc {

class Overruns {
public:
  Overruns(Narrowing &N, Function &Kernel) : N(N), Members(N, Kernel) {}

  /// `View` is where the translation takes the pointer to be, or null if it goes by the types.
  void checkBulk(CallInst &Call, const Value *Pointer, Position View);
  void checkStep(GetElementPtrInst &Step, Position View);
  /// Checks split blocks, so they come last.
  void addChecks();

private:
  /// How many bytes from `Member` on are stored as those from `Assumed`; nothing if all are.
  std::optional<uint64_t> safeReach(Position Member, Position Assumed);
  void failPast(Instruction &At, Value *Count, uint64_t Most, Position Member);
  void refuse(const Instruction &At, Position Member);

  Narrowing &N;
  const MemberPointers Members;
  SmallVector<std::pair<Instruction *, const Shape *>> Checks;
};

} // namespace vkcc
