// The places where an invocation cannot go on: a failed assert, a throw, an abort.
//
// Each becomes a call of llvm.trap that says what happened, and the code after it goes, so that
// nothing is asked of the code that builds an exception. Whether a kernel really reaches a trap is
// known only after inlining; then `resolveDeadEnds` makes it a run-time failure or an error.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void markDeadEnds(Program &P);

/// Ends the block at `B`, which has no terminator yet, with a failure.
void createDeadEnd(IRBuilderBase &B, abi::SiteKind Kind, const Twine &Message);

/// Requires that all calls are inlined.
void resolveDeadEnds(Program &P);

} // namespace vkcc
