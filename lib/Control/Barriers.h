// Brings every invocation of a workgroup to the same barriers, as Vulkan demands, also those that
// have returned in the source.
//
// A kernel whose barriers depend only on uniform conditions stays as it is. If the other barriers
// come one after the other, outside loops, and whoever misses one only returns, then the returns
// are led through them:
//
//     if (early) return;           if (!early) a();
//     a();                   =>    barrier();
//     barrier();                   if (!early) b();
//     b();
//
// If the barriers are in loops or branches on which all who have not returned agree, then those
// who have go along with them; see Followers.h. An invocation that fails has returned.
//
// Any other kernel becomes a loop around one barrier. In each round an invocation runs from where
// it stopped to its next barrier or its end; the loop ends when a round leaves nobody waiting.
//
// Requires lowered memory and no switch. Ensures what `unifyExits` does.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// On a kernel whose invocations come to a barrier at different times, whatever its conditions say.
constexpr StringLiteral BarriersInRoundsAttribute = "vkcc-barriers-in-rounds";

void unifyBarriers(Program &P);

} // namespace vkcc
