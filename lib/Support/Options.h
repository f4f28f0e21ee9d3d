// What the passes need to know of the command line.
#pragma once

#include "abi/reflection.hpp"

namespace vkcc {

struct Options {
  abi::Mode Mode;
  unsigned OptLevel = 2;
  unsigned MaxRecursion = 64;
  bool FastMath = false;
  /// Float functions are the driver's instructions, as under `FastMath`, and nothing else changes.
  bool ApproximateMath = false;
  /// The device may take denormal floats for zero.
  bool FlushDenormals = false;
  /// Volatile accesses to shared memory keep the lanes of a warp in step.
  bool Cuda = false;
  /// Whether kernels get versions for distinct buffers, and for those of 4 GiB and more.
  bool ApartVersions = true;
  bool WideVersions = true;
  bool DebugLines = false;
  bool CheckBounds = false;
  bool CheckDivide = false;
  bool CheckRaces = false;
  bool CheckUninitialized = false;
  /// Narrowed code checks at run time what the compiler cannot prove.
  bool NarrowChecks = true;
  bool WarnWrap = true;
  bool WarnDoubleLiteral = false;
  bool RemarkNarrowing = false;
  bool PrintAfterAll = false;
  bool VerifyEach = false;
  bool TimeReport = false;

  bool checksShared() const { return CheckRaces || CheckUninitialized; }
  bool checksMemory() const { return CheckBounds || checksShared(); }
  bool nativeFloat64() const { return Mode.float64 == abi::Policy::native; }
  bool nativeInt64() const { return Mode.int64 == abi::Policy::native; }
  bool narrows() const {
    return Mode.float64 == abi::Policy::narrow || Mode.int64 == abi::Policy::narrow;
  }
};

} // namespace vkcc
