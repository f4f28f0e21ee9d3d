// A pointer that is cast from a member's address may be meant for the whole record, as in
// `memset(&s.first, 0, sizeof s)` and `(char *)&s[0].x + i * sizeof *s`. These give its position in
// the narrowed record, if the operation leaves the member, and otherwise null.
#pragma once

#include "Narrowing/Narrowing.h"

namespace vkcc {

Position recordSpanned(const Narrowing &N, CallInst &Bulk, const Value *Pointer);
Position recordStepped(const Narrowing &N, GetElementPtrInst &Step);

} // namespace vkcc
