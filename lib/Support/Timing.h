// -ftime-report.
#pragma once

#include "Support/Options.h"

#include "llvm/Support/Timer.h"

namespace vkcc {

/// Calls `Work`, and counts its time under `Name`.
template <class Body> auto timed(const Options &Opts, llvm::StringRef Name, Body Work) {
  const llvm::NamedRegionTimer Timer(Name, Name, "vkcc", "vkcc's steps", Opts.TimeReport);
  return Work();
}

} // namespace vkcc
