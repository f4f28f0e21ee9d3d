// Issues loads from buffers before they are needed, so that their latencies overlap.
//
// The passes on loops take those that end by their counters, and loads whose addresses follow from
// these. No pass reads an address that the program would not.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Puts a loop in front of each small innermost one, which does several iterations at a time:
///
///     while (runs(i) && runs(i + 1)) {
///       x0 = a[i];  x1 = a[i + 1];
///       use(x0);  use(x1);  i += 2;
///     }
///     for (; runs(i); ++i) use(a[i]);
///
/// If `use` writes `a[i]`, a batch also needs its addresses to differ.
void batchLoads(Program &P);

/// In a loop with barriers, loads the next iteration's values as soon as this one's are stored:
///
///     x = a[0];
///     for (i = 0; runs(i); ++i) {
///       tile[t] = x;
///       barrier();
///       if (runs(i + 1)) x = a[i + 1];
///       ...
void pipelineLoads(Program &P);

/// Issues the loads of several conditional blocks before the first of those:
///
///     if (p) x = a[i];
///     if (q) y = a[j];
///     if (p) use(x);
///     if (q) use(y);
void hoistLoads(Program &P);

/// Within a block, moves loads above the stores that cannot change them. `a[0] += x; a[1] += y`
/// then waits for memory once, and its accesses can merge.
void raiseLoads(Program &P);

} // namespace vkcc
