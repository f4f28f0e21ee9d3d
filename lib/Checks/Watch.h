// What CheckShared.cpp and the routines of Device/Watch.cpp agree on.
#pragma once

namespace vkcc::watch {

/// Of an access.
enum Flag : unsigned {
  Reads = 1,
  Writes = 2,
  Atomic = 4,
  Volatile = 8,
  SameValue = 16 ///< every thread stores the same here
};

/// Of a kernel.
enum Mode : unsigned {
  FindsRaces = 1,
  HasWarpBarriers = 2, ///< or those of subgroups
  HasFences = 4,
  InStep = 8 ///< volatile accesses order those of their warp
};

/// The shadow of a workgroup starts with clocks. A cell of four words follows for each granule.
constexpr unsigned ClockWords = 260, CellWords = 4;
/// Of each thread's state.
constexpr unsigned StateWords = 16;

} // namespace vkcc::watch
