// Finds which members of narrowed records a pointer may have been made from.
//
// Members.h sees that only while the address stays in one chain of casts and offsets. This follows
// it through choices and through memory as well, by an analysis of what each pointer may point to.
// It tells apart the words of each variable, and takes all buffers for one place.
#pragma once

#include "Narrowing/State.h"

namespace vkcc {

class MemberPointers {
public:
  /// Adds to `N.MembersInBuffers`, and reads what other kernels have added.
  MemberPointers(Narrowing &N, Function &Kernel);

  /// Positions in records, each reduced.
  SmallVector<Position, 1> of(const Value *Pointer) const { return targetsOf(Pointer).Members; }

private:
  static constexpr int64_t AnyOffset = INT64_MIN;

  /// What a pointer, or a word of memory that holds one, may be.
  struct Targets {
    /// Variables, each with a byte offset. Null stands for the buffers.
    SmallMapVector<const Value *, int64_t, 2> Places;
    SmallVector<Position, 1> Members;

    /// Returns whether anything is new.
    bool add(const Targets &More);
  };

  Targets targetsOf(const Value *Pointer) const;
  Targets passedOn(const Value *Pointer) const;
  Targets step(const GEPOperator &GEP) const;
  Targets load(const Targets &From);
  bool store(const Targets &To, const Targets &Stored);
  bool copy(const MemTransferInst &Copy);
  bool visit(const Instruction &I);
  std::map<int64_t, Targets> &wordsOf(const Value *Variable);

  const Narrowing &N;
  DenseMap<const Value *, Targets> Values;
  std::map<const Value *, std::map<int64_t, Targets>> Memory;
};

} // namespace vkcc
