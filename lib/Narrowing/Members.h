// A pointer that is cast from a member's address may be meant for the whole record, as in
// `memset(&s.first, 0, sizeof s)` and `(char *)&s[0].x + i * sizeof *s`. These give its position in
// the narrowed record, if the operation leaves the member, and otherwise null.
#pragma once

#include "Narrowing/State.h"

namespace vkcc {

Position recordSpanned(const Narrowing &N, CallInst &Bulk, const Value *Pointer);
Position recordStepped(const Narrowing &N, GetElementPtrInst &Step);

/// A run of one number does not count: it is the same, seen from a member or from the record.
bool isMixedRecord(const Narrowing &N, Position At);
/// The position of `Pointer` in the outermost narrowed record that the code names around it, or
/// null.
Position recordAround(const Narrowing &N, const Value *Pointer);
/// The bytes from `At` to the end of the array in its record that holds it, or 0 if there is none.
uint64_t restOfMemberArray(Position At);

} // namespace vkcc
