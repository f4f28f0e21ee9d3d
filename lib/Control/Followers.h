// Has an invocation that departs follow the skeleton of its kernel; see Skeleton.h for both words.
//
//     if (i >= n) return;                  follows = i >= n;
//     for (k = 0; k < m; ++k) {            if (all follow) return;
//       a();                         =>    for (k = 0; k < m; ++k) {
//       barrier();                           if (!follows) a();
//     }                                      barrier();
//     b();                                 }
//                                          if (!follows) b();
//
// It first runs the rest of its own code, as others may read what that writes. A loop need not end
// if nobody was meant to run it, so before one the workgroup meets to see whether anybody is left.
// A follower gets the skeleton's loads from the others, at such a meeting too: its own could race
// with their stores.
#pragma once

#include "Control/Skeleton.h"

namespace vkcc {

/// Returns false and changes nothing if the code that follows the departures cannot be copied, or
/// if a meeting might hang. The caller calls `restoreSSA`.
bool addFollowers(Function &F, const Skeleton &Bones, BasicBlock *Exit);

} // namespace vkcc
